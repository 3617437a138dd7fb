#include "compare/markup.h"

#define EMBED(name, file)                                                                     \
    __asm__(".pushsection .rodata\n.global " #name "\n" #name ":\n.incbin \"" ASSETS "/" file \
            "\"\n.byte 0\n.popsection")

EMBED(asset_html, "page.html");
EMBED(asset_css, "page.css");
EMBED(asset_js, "page.js");

void markup(GString *html, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *shown = printable_lines(escaped);
    g_string_append(html, shown);
}
