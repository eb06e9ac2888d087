#include "server/cli/report/page.h"

#include <ctype.h>
#include <strings.h>

#include "server/cli/terminal.h"

static const char *const COLOURS[] = {
    [STYLE_STRONG] = "1", [STYLE_FAINT] = "2",      [STYLE_GOOD] = "1;32",
    [STYLE_BAD] = "1;31", [STYLE_WARNING] = "1;33",
};

const char *page_clean(const char *text) {
    Buffer clean = {.allocator = document_scratch()};
    terminal_add_clean(&clean, text, strlen(text));
    return buffer_string(&clean);
}

// Whether the character at `at` could begin markup, a link, an emoji or a formula.
static bool needs_backslash(const char *text, const char *at) {
    bool follows_word = at > text && isalnum((unsigned char)at[-1]);
    switch (*at) {
    case '_':
        return !follows_word || !isalnum((unsigned char)at[1]);
    case ':':
        return at[1] != ' ' && at[1] != '\0';
    case '.':
        return at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0;
    default:
        return strchr("\\`*[]<>|&~#$", *at) != NULL;
    }
}

// Code hosts find @name and #1 even after a backslash, but not with a zero-width space inside.
const char *page_markdown_text(const char *text) {
    Buffer out = {.allocator = document_scratch()};
    text = page_clean(text);
    for (const char *at = text; *at; at++) {
        buffer_printf(&out, "%s%c%s", needs_backslash(text, at) ? "\\" : "", *at,
                      *at == '@' || *at == '#' ? "&#8203;" : "");
    }
    return buffer_string(&out);
}

// More backticks than stand together anywhere in the text.
static const char *fence_for(const char *text) {
    size_t length = strlen("```");
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`")) {
        length = strspn(at, "`") < length ? length : strspn(at, "`") + 1;
    }
    char *fence = allocator_alloc(document_scratch(), length + 1);
    return memset(fence, '`', length);
}

// Parsers disagree on escapes in a table's code spans, so text that needs one is no code span.
const char *page_markdown_cell_code(const char *text) {
    if (strpbrk(text, "`|\\")) {
        return page_markdown_text(text);
    }
    return *text ? document_printf("`%s`", page_clean(text)) : "";
}

void page_add_styled(Page *page, Style style, const char *text, size_t length) {
    bool is_coloured = page->has_colour && style != STYLE_NONE && length > 0;
    if (is_coloured) {
        buffer_printf(page->out, "\033[%sm", COLOURS[style]);
    }
    buffer_add_bytes(page->out, text, length);
    buffer_add(page->out, is_coloured ? "\033[0m" : "");
}

// Markdown needs a blank line between any two blocks.
static void begin_block(Page *page) {
    const Buffer *out = page->out;
    bool has_gap = out->length < 2 || out->bytes[out->length - 2] == '\n';
    buffer_add(page->out, has_gap ? "" : "\n");
}

// The first line goes on from `column`, and the others begin at `indent`.
static void add_wrapped(Page *page, Style style, const char *text, size_t column, size_t indent) {
    text = page_clean(text);
    for (;;) {
        size_t length = terminal_line_length(text, TERMINAL_COLUMNS - column);
        page_add_styled(page, style, text, length);
        buffer_add(page->out, "\n");
        text += length + strspn(text + length, " ");
        if (!*text) {
            return;
        }
        column = indent;
        buffer_printf(page->out, "%*s", (int)indent, "");
    }
}

static void add_paragraph(Page *page, Style style, const char *text, size_t indent) {
    if (page->form == PAGE_MARKDOWN) {
        begin_block(page);
        buffer_printf(page->out, "%s\n", page_markdown_text(text));
    } else {
        buffer_printf(page->out, "%*s", (int)indent, "");
        add_wrapped(page, style, text, indent, indent);
    }
}

// Moves `text` past its first sentence.
static const char *take_sentence(const char **text) {
    const char *start = *text;
    const char *stop = strstr(start, ". ");
    *text = stop ? stop + strlen(". ") : start + strlen(start);
    return document_printf("%.*s", (int)(stop ? stop + 1 - start : *text - start), start);
}

void page_verdict(Page *page, Verdict verdict, const char *summary) {
    static const char *const LABELS[] = {"", "PASS: ", "FAIL: ", "UNSURE: "};
    const char *label = LABELS[verdict];
    const char *first = take_sentence(&summary);
    if (page->form == PAGE_MARKDOWN) {
        buffer_printf(page->out, "**%s%s**\n", label, page_markdown_text(first));
    } else {
        page_add_styled(page, verdict == VERDICT_PASS ? STYLE_GOOD : STYLE_BAD, label,
                        strlen(label));
        add_wrapped(page, STYLE_STRONG, first, strlen(label), 0);
    }
    while (*summary) {
        begin_block(page);
        add_paragraph(page, STYLE_NONE, take_sentence(&summary), 0);
    }
}

void page_heading(Page *page, const char *title) {
    begin_block(page);
    if (page->form == PAGE_MARKDOWN) {
        buffer_printf(page->out, "#### %s\n\n", page_markdown_text(title));
    } else {
        add_wrapped(page, STYLE_STRONG, title, 0, 0);
    }
}

void page_paragraph(Page *page, Style style, const char *text) {
    add_paragraph(page, style, text, PAGE_INDENT);
}

void page_item(Page *page, Style style, const char *label, const char *text) {
    if (page->form == PAGE_MARKDOWN) {
        buffer_printf(page->out, "- %s%s\n",
                      label ? document_printf("**%s**: ", page_markdown_text(label)) : "",
                      page_markdown_text(text));
        return;
    }
    const char *start = label ? document_printf("%s: ", page_clean(label)) : "";
    size_t indent = PAGE_INDENT + strlen("- ");
    buffer_printf(page->out, "%*s", (int)indent, "- ");
    page_add_styled(page, style, start, strlen(start));
    add_wrapped(page, label ? STYLE_NONE : style, text, indent + strlen(start), indent);
}

// A line of code is never broken, because it is there to be copied.
void page_code(Page *page, const char *language, const char *code) {
    bool is_markdown = page->form == PAGE_MARKDOWN;
    const char *fence = fence_for(code);
    if (is_markdown) {
        begin_block(page);
        buffer_printf(page->out, "%s%s\n", fence, language);
    }
    while (*code) {
        size_t length = strcspn(code, "\n");
        buffer_printf(page->out, "%*s", is_markdown || length == 0 ? 0 : 2 * PAGE_INDENT, "");
        terminal_add_clean(page->out, code, length);
        buffer_add(page->out, "\n");
        code += length + (code[length] == '\n');
    }
    if (is_markdown) {
        buffer_printf(page->out, "%s\n", fence);
    }
}

void page_begin_details(Page *page, const char *title) {
    if (page->form == PAGE_MARKDOWN) {
        begin_block(page);
        buffer_printf(page->out, "<details><summary>%s</summary>\n\n", title);
    } else {
        page_heading(page, title);
    }
}

void page_end_details(Page *page) {
    buffer_add(page->out, page->form == PAGE_MARKDOWN ? "\n</details>\n" : "");
}
