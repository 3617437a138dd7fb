/* OpenEXR's C interfaces lose precision or misread channels, hence C++. No exception leaves this file. */
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <glib.h>

#include <stdexcept>
#include <string>

extern "C" {
#include "formats/image/encoders.h"
}

namespace {

constexpr const char *channels[] = {"R", "G", "B"};
constexpr gint64 most_pixels = gint64{1} << 30;

Imf::FrameBuffer frame_of(const Image *image, const Imath::Box2i &window) {
    Imf::FrameBuffer frame;
    constexpr size_t pixel = 3 * sizeof(float);
    for (size_t i = 0; i < 3; i++)
        frame.insert(channels[i],
                     Imf::Slice::Make(Imf::FLOAT, image->pixels + i, window, pixel, pixel * image->width));
    return frame;
}

Imf::Header header_of(const Image *image) {
    Imf::Header header(static_cast<int>(image->width), static_cast<int>(image->height));
    header.compression() = Imf::ZIP_COMPRESSION;
    Imf::addChromaticities(header, Imf::Chromaticities()); /* Rec. 709 */
    for (const char *channel : channels)
        header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    for (guint i = 0; i < image->attributes->len; i++) {
        const Attribute &attribute = g_array_index(image->attributes, Attribute, i);
        if (attribute.integer)
            header.insert(attribute.name, Imf::IntAttribute(std::stoi(attribute.text)));
        else
            header.insert(attribute.name, Imf::StringAttribute(attribute.text));
    }
    return header;
}

/* The file is complete only once OutputFile is destroyed. */
void write(const Image *image, Imf::OStream &stream) {
    Imf::OutputFile file(stream, header_of(image));
    file.setFrameBuffer(frame_of(image, file.header().dataWindow()));
    file.writePixels(static_cast<int>(image->height));
}

Image *image_for(const Imf::Header &header) {
    for (const char *channel : channels)
        if (!header.channels().findChannel(channel))
            throw std::runtime_error(std::string("it has no channel ") + channel);
    const gint64 width = gint64{header.dataWindow().size().x} + 1;
    const gint64 height = gint64{header.dataWindow().size().y} + 1;
    if (width * height > most_pixels)
        throw std::runtime_error("it has more than 2^30 pixels");
    auto *pixels = g_try_new0(float, 3 * width * height);
    if (!pixels)
        throw std::bad_alloc();
    Image *image = image_new(width, height, pixels);
    for (auto at = header.begin(); at != header.end(); ++at) {
        if (const auto *text = dynamic_cast<const Imf::StringAttribute *>(&at.attribute()))
            image_add_text(image, at.name(), text->value().c_str());
        if (const auto *number = dynamic_cast<const Imf::IntAttribute *>(&at.attribute()))
            image_add_integer(image, at.name(), number->value());
    }
    return image;
}

template <typename Action> bool guarded(GError **error, Action action) {
    try {
        action();
        return true;
    } catch (const std::exception &failure) {
        return refuse(error, "%s", failure.what());
    } catch (...) {
        return refuse(error, "OpenEXR failed");
    }
}

} // namespace

bool encode_exr(const Image *image, GString *file, GError **error) {
    return guarded(error, [&] {
        Imf::StdOSStream stream;
        write(image, stream);
        const std::string bytes = stream.str();
        g_string_append_len(file, bytes.data(), static_cast<gssize>(bytes.size()));
    });
}

Image *image_read_exr(const char *path, GError **error) {
    g_autoptr(Image) image = nullptr;
    const bool read = guarded(error, [&] {
        Imf::InputFile file(path);
        const Imath::Box2i window = file.header().dataWindow();
        image = image_for(file.header());
        file.setFrameBuffer(frame_of(image, window));
        file.readPixels(window.min.y, window.max.y);
    });
    if (read)
        return g_steal_pointer(&image);
    g_prefix_error(error, "%s: ", path);
    return nullptr;
}
