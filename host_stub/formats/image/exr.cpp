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

#include <algorithm>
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
    for (guint i = 0; i < image->channels->len; i++) {
        const Channel &channel = g_array_index(image->channels, Channel, i);
        frame.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.values, window, sizeof(float),
                                                    sizeof(float) * image->width));
    }
    return frame;
}

Imf::Header header_of(const Image *image) {
    Imf::Header header(static_cast<int>(image->width), static_cast<int>(image->height));
    header.compression() = image->uncompressed ? Imf::NO_COMPRESSION : Imf::ZIP_COMPRESSION;
    Imf::addChromaticities(header, Imf::Chromaticities()); /* Rec. 709 */
    for (const std::string &channel : colours())
        header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    for (guint i = 0; i < image->channels->len; i++)
        header.channels().insert(g_array_index(image->channels, Channel, i).name, Imf::Channel(Imf::FLOAT));
    if (image->viewpoint) {
        Imf::addWorldToCamera(header, Imath::M44f(image->viewpoint->world_to_camera));
        Imf::addWorldToNDC(header, Imath::M44f(image->viewpoint->world_to_ndc));
    }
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

/* White is not adapted, so light keeps its colour. */
void convert_primaries(Image *image, const Imf::Chromaticities &primaries) {
    const Imath::M44f matrix = Imf::RGBtoXYZ(primaries, 1) * Imf::XYZtoRGB(Imf::Chromaticities(), 1);
    if (matrix.equalWithAbsError(Imath::M44f(), 2e-3F))
        return;
    auto *pixels = reinterpret_cast<Imath::V3f *>(image->pixels);
    for (size_t i = 0; i < size_t{image->width} * image->height; i++)
        matrix.multDirMatrix(Imath::V3f(pixels[i]), pixels[i]);
}

float *floats(size_t count) {
    auto *values = g_try_new0(float, count);
    if (!values)
        throw std::bad_alloc();
    return values;
}

Image *image_for(const Imf::Header &header) {
    const gint64 width = gint64{header.dataWindow().size().x} + 1;
    const gint64 height = gint64{header.dataWindow().size().y} + 1;
    if (width * height > most_pixels)
        throw std::runtime_error("it has more than 2^30 pixels");
    Image *image = image_new(width, height, floats(3 * width * height));
    if (Imf::hasWorldToCamera(header) && Imf::hasWorldToNDC(header)) {
        image->viewpoint = g_new(Viewpoint, 1);
        std::copy_n(Imf::worldToCamera(header).getValue(), 16, &image->viewpoint->world_to_camera[0][0]);
        std::copy_n(Imf::worldToNDC(header).getValue(), 16, &image->viewpoint->world_to_ndc[0][0]);
    }
    for (auto at = header.begin(); at != header.end(); ++at) {
        if (const auto *text = dynamic_cast<const Imf::StringAttribute *>(&at.attribute()))
            image_add_text(image, at.name(), text->value().c_str());
        if (const auto *number = dynamic_cast<const Imf::IntAttribute *>(&at.attribute()))
            image_add_integer(image, at.name(), number->value());
    }
    return image;
}

void add_channels(Image *image, const Imf::ChannelList &list, const Names &picture, bool all) {
    for (auto at = list.begin(); at != list.end(); ++at) {
        const bool other = std::find(picture.begin(), picture.end(), at.name()) == picture.end();
        const bool whole = at.channel().xSampling == 1 && at.channel().ySampling == 1;
        if (g_str_equal(at.name(), "A") || (all && other && whole))
            image_add_channel(image, at.name(), floats(size_t{image->width} * image->height));
    }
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

Image *read(const char *path, bool all_channels, GError **error) {
    g_autoptr(Image) image = nullptr;
    const bool done = guarded(error, [&] {
        Imf::InputFile file(path);
        const Imath::Box2i window = file.header().dataWindow();
        const Names channels = picture_channels(file.header().channels());
        image = image_for(file.header());
        add_channels(image, file.header().channels(), channels, all_channels);
        file.setFrameBuffer(frame_of(image, window, channels));
        file.readPixels(window.min.y, window.max.y);
        if (channels.size() == 1)
            spread_grey(image);
        else if (Imf::hasChromaticities(file.header()))
            convert_primaries(image, Imf::chromaticities(file.header()));
    });
    if (done)
        return g_steal_pointer(&image);
    g_prefix_error(error, "%s: ", path);
    return nullptr;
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
    return read(path, false, error);
}

Image *image_read_layers(const char *path, GError **error) {
    return read(path, true, error);
}
