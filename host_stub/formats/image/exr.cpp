/* OpenEXR's C interfaces lose precision or misread channels, hence C++. No exception leaves this file. */
#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <glib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

extern "C" {
#include "base/headroom.h"
#include "formats/image/encoders.h"
}

namespace {

using Names = std::vector<std::string>;

constexpr guint64 best_ratio = 1 << 16; /* pixels to a byte, which a black image in DWAB does not reach */

/* The contents of a file, which may have been gzipped. */
class Contents : public Imf::IStream {
  public:
    explicit Contents(const GString *bytes) : Imf::IStream("EXR"), file(bytes) {}

    bool read(char *bytes, int count) override {
        if (count < 0 || at > file->len || static_cast<size_t>(count) > file->len - at)
            throw Iex::InputExc("the file is cut short");
        std::copy_n(file->str + at, count, bytes);
        return (at += count) < file->len;
    }
    uint64_t tellg() override {
        return at;
    }
    void seekg(uint64_t place) override {
        at = place;
    }

  private:
    const GString *file;
    uint64_t at = 0;
};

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

guint64 span(int least, int most) {
    return static_cast<guint64>(std::max<gint64>(gint64{most} - least + 1, 0));
}

Image *blank(const Imath::Box2i &window) {
    const guint64 width = span(window.min.x, window.max.x), height = span(window.min.y, window.max.y);
    return image_new(width, height, floats(3 * width * height));
}

/* An attribute is a name, a type, a size and so many bytes. An empty name ends a header. */
size_t end_of_header(const GString *file, size_t at) {
    while (at < file->len && file->str[at]) {
        guint32 size = 0;
        at += strlen(file->str + at) + 1;
        at += at < file->len ? strlen(file->str + at) + 1 : 0;
        if (at + sizeof size <= file->len)
            memcpy(&size, file->str + at, sizeof size);
        at += sizeof size + size;
    }
    return at + 1;
}

/* A file of several parts has a header for each, and then an empty one. */
bool holds_headers(const GString *file, size_t at, int version) {
    at = end_of_header(file, at);
    while (Imf::isMultiPart(version) && at < file->len && file->str[at])
        at = end_of_header(file, at);
    return at < file->len;
}

/* OpenEXR allocates for the header's claims as it opens a file, and its own limit on those is the whole
 * process's. */
bool admit(const GString *file, ExrUse use, GError **error) {
    Contents stream(file);
    std::array<int, 2> start{}; /* the magic number and the version */
    stream.read(reinterpret_cast<char *>(start.data()), sizeof start);
    if (start[0] != Imf::MAGIC)
        return refuse(error, "not an EXR image");
    if (!holds_headers(file, sizeof start, start[1]))
        return refuse(error, "the file is cut short");
    Imf::Header header;
    header.readFrom(stream, start[1]);
    size_t channels = 0;
    for (auto at = header.channels().begin(); at != header.channels().end(); ++at)
        channels++;
    const auto fits = [&](const Imath::Box2i &window, guint64 room, size_t count) {
        return image_admit(span(window.min.x, window.max.x), span(window.min.y, window.max.y), room,
                           count * sizeof(float), error);
    };
    const bool reframed = use == EXR_TEXTURE && header.displayWindow() != header.dataWindow();
    const guint64 tile = header.hasTileDescription()
                             ? guint64{header.tileDescription().xSize} * header.tileDescription().ySize
                             : 0;
    return fits(header.dataWindow(), file->len * best_ratio, use == EXR_LAYERS ? 3 + channels : 4) &&
           (!reframed || fits(header.displayWindow(), G_MAXUINT64, 4)) &&
           headroom_holds(static_cast<double>(tile) * static_cast<double>(channels * sizeof(float)), "a tile",
                          error);
}

Image *image_for(const Imf::Header &header) {
    Image *image = blank(header.dataWindow());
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

/* The image's bounds are its display window. The file may have pixels beyond it, and lack some within. */
Image *displayed(const Image *stored, const Imath::Box2i &data, const Imath::Box2i &display) {
    g_autoptr(Image) image = blank(display);
    const float *alpha = image_channel(stored, "A");
    float *cover =
        alpha ? image_add_channel(image, "A", floats(size_t{image->width} * image->height)) : nullptr;
    const int left = std::max(data.min.x, display.min.x);
    const size_t count = span(left, std::min(data.max.x, display.max.x));
    for (int y = std::max(data.min.y, display.min.y); count && y <= std::min(data.max.y, display.max.y);
         y++) {
        const size_t from = span(data.min.y, y - 1) * stored->width + span(data.min.x, left - 1);
        const size_t to = span(display.min.y, y - 1) * image->width + span(display.min.x, left - 1);
        std::copy_n(stored->pixels + 3 * from, 3 * count, image->pixels + 3 * to);
        if (alpha)
            std::copy_n(alpha + from, count, cover + to);
    }
    return g_steal_pointer(&image);
}

Image *read(const GString *contents, ExrUse use) {
    Contents stream(contents);
    Imf::InputFile file(stream);
    if (!file.isComplete())
        throw Iex::InputExc("the file is cut short");
    const Imf::Header &header = file.header();
    const Imath::Box2i window = header.dataWindow();
    const Names channels = picture_channels(header.channels());
    g_autoptr(Image) image = image_for(header);
    add_channels(image, header.channels(), channels, use == EXR_LAYERS);
    file.setFrameBuffer(frame_of(image, window, channels));
    file.readPixels(window.min.y, window.max.y);
    if (channels.size() == 1)
        spread_grey(image);
    else if (Imf::hasChromaticities(header))
        convert_primaries(image, Imf::chromaticities(header));
    return use == EXR_TEXTURE && window != header.displayWindow()
               ? displayed(image, window, header.displayWindow())
               : g_steal_pointer(&image);
}

} // namespace

void image_use_threads(unsigned threads) {
    guarded(nullptr, [&] { Imf::setGlobalThreadCount(threads > 1 ? static_cast<int>(threads) : 0); });
}

bool encode_exr(const Image *image, GString *file, GError **error) {
    return guarded(error, [&] {
        Imf::StdOSStream stream;
        write(image, stream);
        const std::string bytes = stream.str();
        g_string_append_len(file, bytes.data(), static_cast<gssize>(bytes.size()));
    });
}

Image *image_from_exr(const GString *file, ExrUse use, GError **error) {
    Image *image = nullptr;
    guarded(error, [&] { image = admit(file, use, error) ? read(file, use) : nullptr; });
    return image;
}
