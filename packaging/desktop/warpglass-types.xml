<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
  <mime-type type="application/x-warpglass-experiment">
    <comment>Warpglass experiment</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.warp.toml"/>
  </mime-type>
  <mime-type type="application/x-warpglass-lessons">
    <comment>Warpglass lessons</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.warplessons"/>
  </mime-type>
</mime-info>
