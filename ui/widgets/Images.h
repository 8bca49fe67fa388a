#pragma once

#include "core/model/Buffer.h"

#include <QImage>

namespace warpglass::ui {

enum class ImageChannels { Grey = 1, Rgb = 3, Rgba = 4 };

/// The pixels as elements of a type, with the image's shape. Integers run to 255 and floats to 1.
///
/// An element with several scalars is a whole pixel. Plain numbers are one to a channel, and `channels`
/// says how many of them make a pixel.
Result<Buffer> bufferFromImage(const QImage &image, const Type &element, ImageChannels channels);

/// A buffer of two or three dimensions as a picture, with every n-th pixel if it has more than `longestSide`.
///
/// It is in colour if a pixel has three or four values, in its element or in the last dimension. Values
/// between 0 and 255, or floats between 0 and 1, keep their brightness; others are stretched to fit.
Result<QImage> imageFromBuffer(const Buffer &buffer, std::size_t longestSide);

/// Replaces the file whole or not at all.
Result<> savePng(const QImage &image, const QString &path);

} // namespace warpglass::ui
