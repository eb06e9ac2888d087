#include "api/trace/formats/signature.h"

#include "api/base/phrases.h"

#define MAGIC(bytes)                                                                               \
    { bytes, sizeof(bytes) - 1 }

#define AS_UTF16 "is UTF-16. Save it as UTF-8, or convert it: iconv -f UTF-16 -t UTF-8."
#define AS_XML "is XML or HTML. JMeter writes CSV with -Jjmeter.save.saveservice.output_format=csv."
#define AS_JSON                                                                                    \
    "is JSON. A trace must be a table or an access log; k6 writes one with --out csv=FILE."

static const struct {
    Slice magic;
    const char *cause; // a template
} SIGNATURES[] = {
    {MAGIC("\x1f\x8b"), "is compressed with gzip. Unpack it" PHRASE_UNPACK_GZIP "."},
    {MAGIC("\x28\xb5\x2f\xfd"), "is compressed with zstd. Unpack it first."},
    {MAGIC("\xfd\x37zXZ"), "is compressed with xz. Unpack it first."},
    {MAGIC("BZh9"), "is compressed with bzip2. Unpack it first."},
    {MAGIC("PK\x03\x04"), "is a zip archive or an xlsx workbook. Unpack it, or save it as CSV."},
    {MAGIC("\xd0\xcf\x11\xe0"), "is an xls workbook. Save it as CSV."},
    {MAGIC("\xff\xfe"), AS_UTF16},
    {MAGIC("\xfe\xff"), AS_UTF16},
    {MAGIC("<?xml"), AS_XML},
    {MAGIC("<!"), AS_XML},
    {MAGIC("<html"), AS_XML},
    {MAGIC("<testResults"), AS_XML},
    {MAGIC("{"), AS_JSON},
    {MAGIC("[{"), AS_JSON},
};

static const char *cause_of(Slice line) {
    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++) {
        Slice magic = SIGNATURES[i].magic;
        if (line.length >= magic.length && memcmp(line.text, magic.text, magic.length) == 0) {
            return SIGNATURES[i].cause;
        }
    }
    if (line.length >= 4 &&
        ((!line.text[0] && !line.text[2]) || (!line.text[1] && !line.text[3]))) {
        return AS_UTF16;
    }
    if (slice_skip(&line, "content-disposition: form-data")) {
        return "was sent as a form." PHRASE_SEND_BARE_FILE;
    }
    return slice_is(line, "[") ? AS_JSON : NULL;
}

bool signature_check(Slice line, Problem *problem) {
    const char *cause = cause_of(line);
    if (!cause) {
        return true;
    }
    problem_set(problem, PROBLEM_INVALID, NULL, "The trace ");
    return problem_append_template(problem, cause);
}
