#include "core/platform/Descriptor.h"

#include <unistd.h>

namespace warpglass::platform {

Descriptor::~Descriptor()
{
    if (isOpen()) {
        close(m_number);
    }
}

} // namespace warpglass::platform
