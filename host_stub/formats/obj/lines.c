#include "formats/obj/lines.h"

#include <math.h>
#include <string.h>

#include "formats/contents.h"
#include "formats/number.h"

enum { MOST_WARNINGS = 5 };

/* As in text that was copied from a web page. */
static void replace_no_break_spaces(char *text) {
    static const char SPACE[] = "\xc2\xa0";
    char *to = strstr(text, SPACE);
    for (const char *from = to; to && (to == from || to[-1]);) {
        const bool space = from[0] == SPACE[0] && from[1] == SPACE[1];
        *to++ = *(space ? " " : from);
        from += 1 + space;
    }
}

Lines lines_open(const char *file) {
    Lines lines = {file, .next_line = 1};
    lines.text = contents_read_text(file, &lines.error);
    if (!lines.text)
        return lines;
    if (strlen(lines.text->str) <
        lines.text->len - (lines.text->len && !lines.text->str[lines.text->len - 1]))
        refuse(&lines.error, "%s: holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8", file);
    replace_no_break_spaces(lines.text->str);
    lines.next = lines.text->str + (g_str_has_prefix(lines.text->str, "\xef\xbb\xbf") ? 3 : 0);
    return lines;
}

void lines_clear(Lines *lines) {
    if (lines->text)
        g_string_free(lines->text, true);
    g_clear_error(&lines->error);
}

bool lines_next(Lines *lines) {
    if (lines->error || !*lines->next)
        return false;
    lines->at = lines->next;
    lines->line = lines->next_line;
    const bool comment = lines->at[strspn(lines->at, " \t")] == '#';
    for (bool continued = true; continued; lines->next_line++) {
        char *end = lines->next + strcspn(lines->next, "\r\n");
        lines->end = end;
        lines->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        continued = !comment && end > lines->at && end[-1] == '\\';
        if (continued)
            memset(end - 1, ' ', (size_t)(lines->next - end) + 1);
    }
    return true;
}

void lines_fail(Lines *lines, const char *format, ...) {
    if (lines->error)
        return;
    g_autofree char *cause = FORMATTED(format);
    refuse(&lines->error, "%s:%u: %s", lines->file, lines->line, cause);
}

void lines_warn(Lines *lines, const char *format, ...) {
    if (lines->error || lines->warnings++ >= MOST_WARNINGS)
        return;
    g_autofree char *cause = FORMATTED(format);
    say("%s:%u: warning: %s%s", lines->file, lines->line, cause,
        lines->warnings == MOST_WARNINGS ? "; no more are shown for this file" : "");
}

void lines_pass_over(Lines *lines, const char *const *harmless) {
    if (!lines_has_more(lines))
        return;
    for (; *harmless; harmless++)
        if (lines_take(lines, *harmless))
            return;
    g_autofree char *word = lines_word(lines);
    lines_warn(lines, "the statement \"%.60s\" is unknown, and is passed over", word);
}

bool lines_has_more(Lines *lines) {
    while (lines->at < lines->end && g_ascii_isspace(*lines->at))
        lines->at++;
    return lines->at < lines->end && *lines->at != '#' && !lines->error;
}

static bool ends_word(const Lines *lines, const char *at) {
    return at == lines->end || g_ascii_isspace(*at) || *at == '#';
}

bool lines_take(Lines *lines, const char *word) {
    const char *at = lines_has_more(lines) ? lines->at : lines->end;
    for (; *word && at < lines->end && (*at | ' ') == (*word | ' '); word++)
        at++;
    if (*word || !ends_word(lines, at))
        return false;
    lines->at = at;
    return true;
}

unsigned lines_numbers(Lines *lines, unsigned least, unsigned most, double *numbers) {
    unsigned count = 0;
    for (; count < most && lines_has_more(lines); count++) {
        double number = 0;
        const char *stop = number_scan_exported(lines->at, lines->end, &number);
        if (!ends_word(lines, stop) || !isfinite(number) || (*stop == '#' && stop[-1] == '.'))
            break;
        numbers[count] = number;
        lines->at = stop;
    }
    if (count < least) {
        g_autofree char *word = lines_word(lines);
        lines_fail(lines, "expected a finite number, found %.60s", *word ? word : "the end of the line");
    }
    return count;
}

char *lines_word(Lines *lines) {
    lines_has_more(lines);
    const char *start = lines->at;
    while (!ends_word(lines, lines->at))
        lines->at++;
    return g_strndup(start, (size_t)(lines->at - start));
}

char *lines_name(Lines *lines) {
    g_autofree char *rest = lines_rest(lines);
    return name_composed(rest);
}

char *lines_rest(Lines *lines) {
    g_autofree char *rest = g_strstrip(g_strndup(lines->at, (size_t)(lines->end - lines->at)));
    const size_t length = strlen(rest);
    return length > 1 && rest[0] == '"' && rest[length - 1] == '"' ? g_strndup(rest + 1, length - 2)
                                                                   : g_steal_pointer(&rest);
}
