#include "src/shared/findings/wording.h"

#include <ctype.h>

#include "interp/base/buffer.h"
#include "interp/object/frameworks.h"

typedef struct {
    const char *text, *package, *result;
} Known;

static VEC(const Wording *) wordings;
static VEC(Known) texts;
static const char *chosen;

void wording_add(const Wording *wording) {
    vec_push(&wordings, wording);
}

static bool can_capture(const FrameworkName *framework) {
    return framework && framework->is_brought && framework->is_reserved;
}

bool wording_choose(const char *package) {
    const FrameworkName *framework = framework_of(package);
    chosen = can_capture(framework) && !strchr(package, '.') ? framework->package : NULL;
    return chosen;
}

static Wording current_wording(void) {
    const char *package = chosen;
    VEC_EACH (it, &framework_names)
        package = package ?: can_capture(it) ? it->package : NULL;
    VEC_EACH (it, &wordings)
        if (package && strcmp((*it)->Package, package) == 0)
            return **it;
    return (Wording){.Package = package ?: "framework"};
}

static const char *phrase_named(const Wording *wording, const char *name, size_t size) {
#define X(phrase, usual)                                              \
    if (size == strlen(#phrase) && strncmp(name, #phrase, size) == 0) \
        return wording->phrase ?: usual;
    PHRASES(X)
#undef X
    return NULL;
}

static void add_worded(Buffer *out, const Wording *wording, const char *text) {
    for (const char *mark; (mark = strchr(text, '$'));) {
        buffer_printf(out, "%.*s", (int)(mark - text), text);
        text = mark + 1;
        size_t size = 0;
        while (isalpha((unsigned char)text[size]))
            size++;
        const char *phrase = phrase_named(wording, text, size);
        if (phrase) {
            add_worded(out, wording, phrase);
            text += size;
        } else {
            buffer_printf(out, "%s.", wording->Package);
        }
    }
    buffer_add_text(out, text);
}

const char *worded(const char *text) {
    if (!text || !strchr(text, '$'))
        return text;
    Wording wording = current_wording();
    VEC_EACH (known, &texts)
        if (known->text == text && known->package == wording.Package)
            return known->result;
    Buffer out = {0};
    add_worded(&out, &wording, text);
    vec_push(&texts, (Known){text, wording.Package, buffer_take(&out)});
    return vec_last(&texts).result;
}
