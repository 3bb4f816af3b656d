#version 460
#extension GL_EXT_control_flow_attributes : require
// Finds the fastest pixel of each tile, and the nearest that moves. One workgroup a tile.

#include "effects/velocity_params.glsl"
layout(push_constant) uniform Push { Params params; };
#include "effects/velocity.glsl"
#include "effects/velocity_tile.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int TILE = 8;
// An invocation's reads are in flight together, for up to this many pixels of the tile at a time.
const int BATCH = TILE < 32 ? TILE * TILE : 1024;

layout(binding = 0, rgba32ui) uniform restrict writeonly uimage2D tiles;

shared uint fastest, nearest;
const int PLACE_BITS = 14;

ivec2 pixel_at(int place) {
    return min(ivec2(gl_WorkGroupID.xy) * TILE + ivec2(place % TILE, place / TILE), textureSize(velocities, 0) - 1);
}

// A pixel's merit above its place in the tile, so that one maximum finds both, in any order. Floats that
// are not negative sort as their bits do. A still pixel's key is 0.
uint key(int place, vec2 v, float merit) {
    uint bits = bitfieldInsert(floatBitsToUint(merit + 1e-30) << 1, uint(place), 0, PLACE_BITS);
    return is_still(v) ? 0 : bits;
}

Mover mover(uint key) {
    ivec2 pixel = pixel_at(int(bitfieldExtract(key, 0, PLACE_BITS)));
    return Mover(limited(travel(pixel)), nearness(pixel));
}

// The best key among this invocation's share of the tile.
uint best_key(bool by_nearness) {
    uint best = 0;
    for (int first = int(gl_LocalInvocationIndex); first < TILE * TILE; first += BATCH) {
        [[unroll]] for (int i = 0; i < BATCH; i += 64) {
            ivec2 pixel = pixel_at(first + i);
            vec2 v = travel(pixel);
            best = max(best, key(first + i, v, by_nearness ? nearness(pixel) : dot(v, v)));
        }
    }
    return best;
}

void main() {
    if (gl_LocalInvocationIndex == 0) fastest = nearest = 0;
    barrier();

    uint own_fastest = best_key(false);
    // Depth is read only where something moves.
    if (own_fastest != 0) {
        atomicMax(fastest, own_fastest);
        atomicMax(nearest, best_key(true));
    }
    barrier();

    if (gl_LocalInvocationIndex != 0) return;
    imageStore(tiles, ivec2(gl_WorkGroupID.xy), fastest == 0 ? uvec4(0) : packed(Tile(mover(fastest), mover(nearest))));
}
