#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require
// For each tile, the fastest and the nearest of the movers that pass over it during the exposure.
// Asking which ones do, instead of taking every neighbour, leaves more tiles still.

#include "effects/velocity_tile.glsl"

layout(local_size_x = 8, local_size_y = 4) in;
layout(constant_id = 0) const int TILE = 8;
// How many tiles away a smear can start.
layout(constant_id = 1) const int REACH = 1;

layout(binding = 0, rgba32ui) uniform restrict writeonly uimage2D neighbourhoods;
layout(binding = 1) uniform utexture2D tiles;

// Whether a tile `offset` pixels away, swept from -travel to +travel, meets this one. If it does not,
// then x, y or the normal of the sweep separates them.
bool passes_over(vec2 offset, vec2 travel) {
    vec2 extent = abs(travel);
    float side = float(TILE) - 0.5;
    return all(lessThan(abs(offset), side + extent))
        && abs(offset.x * travel.y - offset.y * travel.x) < side * (extent.x + extent.y);
}

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy), last = textureSize(tiles, 0) - 1;
    if (any(greaterThan(tile, last))) return;

    Tile best = unpacked(texelFetch(tiles, tile, 0));
    for (int y = max(tile.y - REACH, 0); y <= min(tile.y + REACH, last.y); y++) {
        [[unroll]] for (int x = -REACH; x <= REACH; x++) {
            ivec2 neighbour = ivec2(clamp(tile.x + x, 0, last.x), y);
            Tile found = unpacked(texelFetch(tiles, neighbour, 0));
            vec2 offset = vec2((neighbour - tile) * TILE);
            bool faster = dot(found.fastest.travel, found.fastest.travel) > dot(best.fastest.travel, best.fastest.travel);
            bool nearer = found.nearest.nearness > best.nearest.nearness;
            if (all(bvec2(faster, passes_over(offset, found.fastest.travel)))) best.fastest = found.fastest;
            if (all(bvec2(nearer, passes_over(offset, found.nearest.travel)))) best.nearest = found.nearest;
        }
    }
    imageStore(neighbourhoods, tile, packed(best));
}
