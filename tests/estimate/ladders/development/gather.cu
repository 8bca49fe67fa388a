//: gather --grid 16384 --block 256 --arg at=random(2^22,max=1023) --arg from=zeros(2^10) --arg to=zeros(2^22)
//: gather --grid 16384 --block 256 --arg at=random(2^22,max=2^20-1) --arg from=zeros(2^20) --arg to=zeros(2^22)
//: gather --grid 16384 --block 256 --arg at=random(2^22,max=2^26-1) --arg from=zeros(2^26) --arg to=zeros(2^22)
//: spread --grid 16384 --block 256 --arg stride=2 --arg from=zeros(2^22) --arg to=zeros(2^23)
//: spread --grid 16384 --block 256 --arg stride=8 --arg from=zeros(2^22) --arg to=zeros(2^25)
__global__ void gather(const int *at, const float *from, float *to)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[at[i]];
}

__global__ void spread(int stride, const float *from, float *to)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i * stride] = from[i];
}
