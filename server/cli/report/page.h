// An answer for people, as text for a terminal or as Markdown. Whatever text these functions get
// stays text. Call them within document_build.
#ifndef STEPPOOL_SERVER_CLI_REPORT_PAGE_H
#define STEPPOOL_SERVER_CLI_REPORT_PAGE_H

#include "api/base/document.h"
#include "server/cli/subcommand.h"

typedef enum {
    PAGE_PLAIN,    // only ASCII is added
    PAGE_TERMINAL, // with block characters, and perhaps colour
    PAGE_MARKDOWN,
} PageForm;

typedef enum { STYLE_NONE, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_BAD, STYLE_WARNING } Style;

typedef enum {
    VERDICT_NONE, // an answer that is no check, such as a size
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_UNSURE, // the objective may be met, but that cannot be relied on
} Verdict;

// All borrowed.
typedef struct {
    Buffer *out;
    const Invocation *invocation;
    PageForm form;
    bool has_colour;
    bool is_verbose;
} Page;

enum { PAGE_INDENT = 2 };

// The summary's first sentence stands out, and each of the others is a paragraph.
void page_verdict(Page *page, Verdict verdict, const char *summary);

void page_heading(Page *page, const char *title);

// These go under a heading. `label` may be NULL.
void page_paragraph(Page *page, Style style, const char *text);
void page_item(Page *page, Style style, const char *label, const char *text);
void page_code(Page *page, const char *language, const char *code);

// The same as page_heading, for a section that Markdown shows only on request. The title must be a
// constant.
void page_begin_details(Page *page, const char *title);
void page_end_details(Page *page);

// The rest is for tables. The strings live in the document.
const char *page_clean(const char *text);
const char *page_markdown_text(const char *text);
const char *page_markdown_cell_code(const char *text);
void page_add_styled(Page *page, Style style, const char *text, size_t length);

#endif
