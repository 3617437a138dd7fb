/* HTML in which users' text stays text. */
#ifndef COMPARE_MARKUP_H
#define COMPARE_MARKUP_H

#include "base/message.h"

/* The format is markup, and every argument is escaped. */
void markup(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The files in compare/assets, built into the command. */
extern const char asset_html[], asset_css[], asset_js[];

#endif
