struct Params {
    vec3 color;
    float strength;
    int delay;
    float threshold;
};
#include "pass/history.glsl"

// A neighbour outside the frame clamps to the pixel beside it, and so never makes that an edge.
bool compare(ivec2 pixel) {
    pixel = inside(pixel);
    vec3 change = abs(encoded(0, pixel).rgb - encoded(params.delay, pixel).rgb);
    return max(change.r, max(change.g, change.b)) > params.threshold;
}

#ifdef COMPUTE_STAGE
// Five pixels want each comparison, so a workgroup makes it once for all of them. Lavapipe's
// shared memory is slower than comparing again.
layout(constant_id = 10) const bool SHARES = true;
#define PREPARES_TILE SHARES
const int STRIDE = TILE_WIDTH + 2, CELLS = STRIDE * (TILE_HEIGHT + 2);
shared bool compared[CELLS + INVOCATIONS];

void prepare_tile() {
    [[unroll]] for (int first = 0; first < CELLS; first += INVOCATIONS) {
        // With no branch here, all of an invocation's fetches are in flight together.
        uint cell = first + gl_LocalInvocationIndex, place = min(cell, CELLS - 1);
        compared[cell] = compare(tile_origin() - 1 + ivec2(place % STRIDE, place / STRIDE));
    }
}

bool changed(ivec2 pixel) {
    ivec2 cell = pixel - tile_origin() + 1;
    return SHARES ? compared[cell.y * STRIDE + cell.x] : compare(pixel);
}
#else
#define changed compare
#endif

vec4 effect(ivec2 pixel) {
    vec4 present = encoded(0, pixel);
    const ivec2 right = ivec2(1, 0), down = ivec2(0, 1);
    bvec4 around = bvec4(changed(pixel - right), changed(pixel + right), changed(pixel - down), changed(pixel + down));
    bool edge = all(bvec2(changed(pixel), !all(around)));
    return encoded_to_target(vec4(mix(present.rgb, params.color, edge ? params.strength : 0.0), present.a));
}
