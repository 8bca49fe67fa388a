struct Ball
{
    float x, y;
    float vx, vy;
    int bounces;
};

// Moves every ball on by the time dt.
__global__ void move(int n, float dt, Ball *balls)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) {
        return;
    }
    Ball ball = balls[i];
    ball.x += ball.vx * dt;
    ball.y += ball.vy * dt;
    if (ball.y < 0) {
        ball.y = -ball.y;
        ball.vy = -ball.vy;
        ball.bounces += 1;
    }
    balls[i] = ball;
}
