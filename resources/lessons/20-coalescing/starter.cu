// Multiplies each row of a matrix by its own gain.
__global__ void amplify(int width, int height,
                        const float *gain, float *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= width * height) {
        return;
    }
    int row = i % height;
    int column = i / height;
    data[row * width + column] *= gain[row];
}
