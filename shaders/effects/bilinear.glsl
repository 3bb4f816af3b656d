// Bilinear filtering in the shader, for values that hardware cannot filter or filters too coarsely.

// Defines `vec4 name(int source, vec2 at)` over `vec4 fetch(int source, ivec2 pixel)`.
// Whole coordinates are pixel centres, and the edge is repeated.
#define DEFINE_BILINEAR(name, fetch, size)                                     \
    vec4 name(int source, vec2 at) {                                           \
        at = clamp(at, vec2(0.0), vec2(size - 1));                             \
        ivec2 low = ivec2(at), high = min(low + 1, size - 1);                  \
        vec2 share = at - vec2(low);                                           \
        vec4 a = fetch(source, low), b = fetch(source, ivec2(high.x, low.y));  \
        vec4 c = fetch(source, ivec2(low.x, high.y)), d = fetch(source, high); \
        a += (b - a) * share.x;                                                \
        c += (d - c) * share.x;                                                \
        return a + (c - a) * share.y;                                          \
    }
