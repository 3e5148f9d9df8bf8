#include "jit/parts.h"

#include <errno.h>

typedef struct {
    Part part;
    const Emitter *emitter;
    const Routine *routine;
} GroupPart;

static char *list_loops(const Routine *routine) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return xstrdup(strerror(errno));
    ir_print(routine->kernel, routine->name, out);
    fclose(out);
    return text;
}

static char *list_part(const Part *part, Listing listing) {
    const GroupPart *self = (const GroupPart *)part;
    if (listing == LISTING_LOOPS)
        return list_loops(self->routine);
    Routine routine = *self->routine;
    Unit unit = {&routine, 1, cpu_level(), cpu_level_name(cpu_level())};
    char *error = NULL;
    return self->emitter->list(&unit, listing, &error) ?: error;
}

void show_group(const Backend *backend, const Emitter *emitter, const Graph *graph,
                const Group *group, const Routine *routine) {
    VEC(NodeId) nodes = {0};
    VEC_EACH (member, &group->members)
        vec_push(&nodes, graph->nodes.items[member->node].origin);
    GroupPart shown = {
        {nodes.items, nodes.count, routine ? routine->name : NULL, list_part}, emitter, routine};
    backend->show_part(&shown.part);
    vec_free(&nodes);
}
