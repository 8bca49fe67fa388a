#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the autograder's image.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
export DEBIAN_FRONTEND=noninteractive XDG_DATA_HOME=/opt/warpglass-data

apt-get update
apt-get install --yes --no-install-recommends ca-certificates g++ python3-pip util-linux
if [[ -e warpglass.deb ]]; then
    apt-get install --yes --no-install-recommends ./warpglass.deb
else
    mkdir /opt/warpglass
    tar --extract --file warpglass.tar.gz --directory /opt/warpglass --strip-components=1
    ln --symbolic /opt/warpglass/bin/warpglass /usr/local/bin/warpglass
fi
warpglass doctor --fetch-nvrtc --fetch-nvcc
chmod -R a+rX "$XDG_DATA_HOME"

# Submitted programs run as this user, who must not read the solutions or write the results.
useradd --system submission
chmod 700 .. "$(dirname "$(realpath "$(command -v warpglass)")")/../share/warpglass/lessons"
