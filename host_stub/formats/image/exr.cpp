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

#include <set>
#include <stdexcept>
#include <string>
#include <vector>

extern "C" {
#include "formats/image/encoders.h"
}

namespace {

using Names = std::vector<std::string>;

constexpr gint64 most_pixels = gint64{1} << 30;

Names colours(const std::string &prefix = "") {
    return {prefix + "R", prefix + "G", prefix + "B"};
}

Imf::FrameBuffer frame_of(const Image *image, const Imath::Box2i &window, const Names &channels) {
    Imf::FrameBuffer frame;
    constexpr size_t pixel = 3 * sizeof(float);
    for (size_t i = 0; i < channels.size(); i++)
        frame.insert(channels[i],
                     Imf::Slice::Make(Imf::FLOAT, image->pixels + i, window, pixel, pixel * image->width));
    return frame;
}

Imf::Header header_of(const Image *image) {
    Imf::Header header(static_cast<int>(image->width), static_cast<int>(image->height));
    header.compression() = Imf::ZIP_COMPRESSION;
    Imf::addChromaticities(header, Imf::Chromaticities()); /* Rec. 709 */
    for (const std::string &channel : colours())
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
    file.setFrameBuffer(frame_of(image, file.header().dataWindow(), colours()));
    file.writePixels(static_cast<int>(image->height));
}

bool has_colours(const Imf::ChannelList &list, const std::string &prefix) {
    const Names names = colours(prefix);
    return list.findChannel(names[0]) && list.findChannel(names[1]) && list.findChannel(names[2]);
}

/* Of several layers, only the one that Blender calls "Combined" is known to be the picture. */
Names picture_channels(const Imf::ChannelList &list) {
    if (has_colours(list, ""))
        return colours();
    std::set<std::string> layers;
    list.layers(layers);
    Names coloured;
    for (const std::string &layer : layers) {
        if (has_colours(list, layer + ".") && g_str_has_suffix(layer.c_str(), "Combined"))
            return colours(layer + ".");
        if (has_colours(list, layer + "."))
            coloured.push_back(layer);
    }
    if (coloured.size() == 1)
        return colours(coloured[0] + ".");
    if (list.findChannel("Y") && !list.findChannel("RY") && !list.findChannel("X"))
        return {"Y"};
    std::string found;
    for (auto at = list.begin(); at != list.end(); ++at)
        found.append(" ").append(at.name());
    throw std::runtime_error("it has neither channels R, G and B nor a grey Y, but:" + found);
}

void spread_grey(Image *image) {
    for (size_t i = 0; i < size_t{3} * image->width * image->height; i += 3)
        image->pixels[i + 1] = image->pixels[i + 2] = image->pixels[i];
}

Image *image_for(const Imf::Header &header) {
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

Imf::Slice alpha_slice(Image *image, const Imath::Box2i &window) {
    image->alpha = g_try_new0(float, size_t{image->width} * image->height);
    if (!image->alpha)
        throw std::bad_alloc();
    return Imf::Slice::Make(Imf::FLOAT, image->alpha, window, sizeof(float), sizeof(float) * image->width);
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
        const Names channels = picture_channels(file.header().channels());
        image = image_for(file.header());
        Imf::FrameBuffer frame = frame_of(image, window, channels);
        if (file.header().channels().findChannel("A"))
            frame.insert("A", alpha_slice(image, window));
        file.setFrameBuffer(frame);
        file.readPixels(window.min.y, window.max.y);
        if (channels.size() == 1)
            spread_grey(image);
    });
    if (read)
        return g_steal_pointer(&image);
    g_prefix_error(error, "%s: ", path);
    return nullptr;
}
