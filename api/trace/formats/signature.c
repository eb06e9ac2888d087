#include "api/trace/formats/signature.h"

#include "api/base/phrases.h"
#include "api/trace/formats/format.h"
#include "api/trace/values/date.h"

#define MAGIC(bytes)                                                                               \
    { bytes, sizeof(bytes) - 1 }

#define SEND_TEXT " Send a table, a log or JSON lines, with a row for each request."
#define AS_UTF16 "is UTF-16. Save it as UTF-8, or convert it: iconv -f UTF-16 -t UTF-8."
#define AS_IMAGE "is an image." SEND_TEXT
#define AS_CAPTURE "is a packet capture." SEND_TEXT
#define AS_PAGE "is a web page, such as a report, an error or a sign-in form." SEND_TEXT
#define AS_METRICS                                                                                 \
    "is a Prometheus scrape, which has totals and no single requests. Draft a scenario from its "  \
    "plain text instead: POST /scenarios/draft, or steppool draft."

typedef struct {
    Slice magic;
    const char *cause; // a template
} Signature;

static const Signature CERTAIN[] = {
    {MAGIC("\x1f\x8b"), "has gzip inside it. Unpack it" PHRASE_UNPACK_GZIP "."},
    {MAGIC("\x28\xb5\x2f\xfd"), "is compressed with zstd. Unpack it first."},
    {MAGIC("\xfd\x37zXZ"), "is compressed with xz. Unpack it first."},
    {MAGIC("BZh9"), "is compressed with bzip2. Unpack it first."},
    {MAGIC("7z\xbc\xaf"), "is a 7z archive. Unpack it first."},
    {MAGIC("PK\x03\x04"), "is a zip archive or an xlsx workbook. Unpack it, or save it as CSV."},
    {MAGIC("\xd0\xcf\x11\xe0"), "is an xls workbook. Save it as CSV."},
    {MAGIC("\xff\xfe"), AS_UTF16},
    {MAGIC("\xfe\xff"), AS_UTF16},
    {MAGIC("\x89PNG"), AS_IMAGE},
    {MAGIC("\xff\xd8\xff"), AS_IMAGE},
    {MAGIC("GIF87a"), AS_IMAGE},
    {MAGIC("GIF89a"), AS_IMAGE},
    {MAGIC("<svg"), AS_IMAGE},
    {MAGIC("%PDF-"), "is a PDF document." SEND_TEXT},
    {MAGIC("PAR1\x15"), "is a Parquet file. Export its rows as CSV."},
    {MAGIC("SQLite format 3\0"), "is a SQLite database. Export its rows as CSV."},
    {MAGIC("FLR\0"), "is a Java Flight Recorder file." SEND_TEXT},
    {MAGIC("\xd4\xc3\xb2\xa1"), AS_CAPTURE},
    {MAGIC("\xa1\xb2\xc3\xd4"), AS_CAPTURE},
    {MAGIC("# HELP "), AS_METRICS},
    {MAGIC("# TYPE "), AS_METRICS},
};

static const Signature LIKELY[] = {
    {MAGIC("This is ApacheBench"), "is ab's summary. ab -g FILE writes a row for each request."},
    {MAGIC("Percentage served,"), "is ab's summary. ab -g FILE writes a row for each request."},
    {MAGIC("Response time histogram:"), "is hey's summary. hey -o csv writes each request."},
    {MAGIC("  Thread Stats "), "is wrk's summary." SEND_REQUESTS},
    {MAGIC("Requests      [total, rate"),
     "is vegeta's summary, with no single requests. vegeta encode writes those."},
    {MAGIC("version https://git-lfs"), "is a Git LFS pointer. Fetch the file: git lfs pull."},
    {MAGIC("<?xml"), "is XML." SEND_TEXT},
};

static const char *find_magic(Slice line, const Signature *signatures, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Slice magic = signatures[i].magic;
        if (line.length >= magic.length && memcmp(line.text, magic.text, magic.length) == 0) {
            return signatures[i].cause;
        }
    }
    return NULL;
}

static bool has_at(Slice line, size_t offset, const char *word) {
    Slice rest = slice_after(line, offset < line.length ? offset : line.length);
    return slice_skip(&rest, word);
}

// Its first record is a zero, and the version with its length before it.
static bool is_gatlings_binary(Slice line) {
    return line.length > 6 && memcmp(line.text, "\0\0\0\0", 4) == 0 && line.text[4] != '\0' &&
           ascii_is_digit(line.text[5]) && line.text[6] == '.';
}

// ASCII letters have a zero byte each, before or after them.
static bool is_utf16(Slice line) {
    const char *bytes = line.text;
    return line.length >= 4 && ((!bytes[0] && bytes[1] >= ' ' && !bytes[2] && bytes[3] >= ' ') ||
                                (bytes[0] >= ' ' && !bytes[1] && bytes[2] >= ' ' && !bytes[3]));
}

static const char *kind_of_markup(Slice line) {
    if (slice_contains(line, "<testResults")) {
        return "is JMeter's XML. Run the test with -Jjmeter.save.saveservice.output_format=csv.";
    }
    return slice_skip(&line, "<html") || slice_skip(&line, "<!doctype html") ? AS_PAGE : NULL;
}

const char *signature_of(Slice line) {
    enum { TAR_MAGIC_OFFSET = 257, RIFF_KIND_OFFSET = 8 };
    const char *cause = find_magic(line, CERTAIN, COUNT_OF(CERTAIN));
    if (cause) {
        return cause;
    }
    if (has_at(line, TAR_MAGIC_OFFSET, "ustar") && memchr(line.text, '\0', TAR_MAGIC_OFFSET)) {
        return "is a tar archive. Unpack it first.";
    }
    if (has_at(line, 0, "riff") && has_at(line, RIFF_KIND_OFFSET, "webp")) {
        return AS_IMAGE;
    }
    if (is_gatlings_binary(line)) {
        return "is Gatling's binary log, which only Gatling reads. Send the server's access log "
               "from the same test.";
    }
    if (is_utf16(line)) {
        return AS_UTF16;
    }
    if (has_at(line, 0, "content-disposition: form-data")) {
        return "was sent as a form." PHRASE_SEND_BARE_FILE;
    }
    return slice_first(line) == '<' ? kind_of_markup(line) : NULL;
}

// Coloured logs have escapes, and printed ones form feeds.
static bool is_binary(Slice line) {
    for (size_t i = 0; i < line.length; i++) {
        unsigned char byte = (unsigned char)line.text[i];
        if (byte < ' ' && byte != '\t' && byte != '\f' && byte != '\x1b') {
            return true;
        }
    }
    return false;
}

// As in name{label="value"} 12
static bool is_metric_sample(Slice line) {
    size_t brace = slice_find(line, 0, '{');
    return brace < slice_find(line, 0, ' ') && ascii_is_letter(slice_first(line)) &&
           slice_contains(line, "=\"") && slice_contains(line, "} ");
}

// As container runtimes write it, and kubectl logs --timestamps.
static bool is_json_after_time(Slice line) {
    return date_begins_as_in_logs(line) && slice_contains(line, " {\"") &&
           line.text[line.length - 1] == '}';
}

const char *signature_suggested_by(Slice line) {
    if (is_binary(line)) {
        return slice_contains(line, "\6Attack")
                   ? "is vegeta's binary file. vegeta encode turns it into JSON lines."
                   : "is a binary file, not text." SEND_TEXT;
    }
    if (slice_contains(line, "http_req_duration...")) {
        return "is k6's summary, with no single requests. k6 writes those with --out json=FILE.";
    }
    if (is_json_after_time(line)) {
        return "has JSON after other text in each line. Remove that text: grep -o '{.*' FILE.";
    }
    return is_metric_sample(line) ? AS_METRICS : find_magic(line, LIKELY, COUNT_OF(LIKELY));
}

bool signature_explain(const char *signature, Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, NULL, "The trace ");
    return problem_append_template(problem, signature);
}
