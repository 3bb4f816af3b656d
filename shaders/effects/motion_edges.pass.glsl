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
// Five pixels want each comparison, so a workgroup makes it once for all of them.
layout(constant_id = 10) const bool SHARES = true;
#define PREPARES_TILE SHARES
shared bool compared[TILE_HEIGHT + 2][TILE_WIDTH + 2];
vec4 presents[ROWS];

void prepare_tile() {
    // With no branch between them, all of an invocation's fetches are in flight together.
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        current_row = row;
        ivec2 place = place_in_tile();
        presents[row] = encoded(0, inside(tile_origin() + place));
        compared[place.y + 1][place.x + 1] = compare(tile_origin() + place);
    }
    // The pixels round the tile: the rows above and below it, and then the columns beside it.
    const int BORDER = 2 * (TILE_WIDTH + TILE_HEIGHT), INVOCATIONS = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);
    [[unroll]] for (int first = 0; first < BORDER; first += INVOCATIONS) {
        int index = first + int(gl_LocalInvocationIndex), along = min(index, BORDER - 1) >> 1;
        ivec2 side = (index & 1) == 0 ? ivec2(-1) : ivec2(TILE_WIDTH, TILE_HEIGHT);
        ivec2 place = along < TILE_WIDTH ? ivec2(along, side.y) : ivec2(side.x, along - TILE_WIDTH);
        bool differs = compare(tile_origin() + place);
        if (index < BORDER) compared[place.y + 1][place.x + 1] = differs;
    }
}
#endif

bool changed(ivec2 pixel, ivec2 step) {
#ifdef COMPUTE_STAGE
    ivec2 cell = place_in_tile() + 1 + step;
    if (SHARES) return compared[cell.y][cell.x];
#endif
    return compare(pixel + step);
}

vec4 present_at(ivec2 pixel) {
#ifdef COMPUTE_STAGE
    if (SHARES) return presents[current_row];
#endif
    return encoded(0, pixel);
}

vec4 effect(ivec2 pixel) {
    vec4 present = present_at(pixel);
    const ivec2 right = ivec2(1, 0), down = ivec2(0, 1);
    bvec4 around = bvec4(changed(pixel, -right), changed(pixel, right), changed(pixel, -down), changed(pixel, down));
    bool edge = all(bvec2(changed(pixel, ivec2(0)), !all(around)));
    return encoded_to_target(vec4(mix(present.rgb, params.color, edge ? params.strength : 0.0), present.a));
}
