// Squares every element of `in`.
__global__ void square(const int *in, int *out)
{
    int i = threadIdx.x;
    out[i] = in[i] * in[i];
}
