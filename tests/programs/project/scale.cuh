#pragma once

constexpr int factor = 6;

/// Computed on the device.
int scaled(int number);
