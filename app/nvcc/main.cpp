#include "core/nvcc/Wrapper.h"

int main(int argumentCount, char **arguments)
{
    return warpglass::nvcc::runWrapper({arguments + 1, arguments + argumentCount});
}
