// What is known of a tile: its fastest surface and its nearest moving one. The fastest alone would
// not do, because under a turning camera that is often the background, which smears over nothing.

struct Mover {
    vec2 travel;
    float nearness;
};

struct Tile {
    Mover fastest, nearest;
};

// One texel. A still tile is all zeros.
uvec4 packed(Tile tile) {
    return uvec4(packHalf2x16(tile.fastest.travel), floatBitsToUint(tile.fastest.nearness),
                 packHalf2x16(tile.nearest.travel), floatBitsToUint(tile.nearest.nearness));
}

Tile unpacked(uvec4 words) {
    return Tile(Mover(unpackHalf2x16(words.x), uintBitsToFloat(words.y)),
                Mover(unpackHalf2x16(words.z), uintBitsToFloat(words.w)));
}
