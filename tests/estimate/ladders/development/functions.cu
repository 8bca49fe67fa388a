//: apply<0> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<1> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<2> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<3> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<4> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<5> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<6> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<7> --grid 2048 --block 256 --arg steps=32 --arg x=random(2^19)
//: apply<3> --grid 1 --block 32 --arg steps=4096 --arg x=random(2^19)
template <int Function>
__global__ void apply(int steps, float *x)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = x[i];
    for (int s = 0; s < steps; ++s) {
        if (Function == 0) v = __sinf(v) + 0.5f;
        if (Function == 1) v = sinf(v) + 0.5f;
        if (Function == 2) v = expf(-v);
        if (Function == 3) v = (v + 2) / (v + 1);
        if (Function == 4) v = sqrtf(v + 1);
        if (Function == 5) v = (v + 2.0) / (v + 1.0);
        if (Function == 6) v = (int(v) * 7 + i) % (s + steps);
        if (Function == 7) v = powf(v + 0.5f, 0.7f);
    }
    x[i] = v;
}
