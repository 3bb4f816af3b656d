// Samples on a line through a pixel.

// At most 0.5 either way, and far from its neighbours' values: it trades the bands of sparse samples for
// fine grain. Samples that are under a pixel apart miss nothing, and get none.
float dither(ivec2 pixel, vec2 line) {
    // The R2 sequence in 32-bit fixed point, which gives the same bits in both stages.
    uint turn = uint(pixel.x) * 3242174889u + uint(pixel.y) * 2447445414u;
    float spacing = 2.0 * length(line) / float(params.samples);
    return (float(turn >> 16) / 65536.0 - 0.5) * clamp(0.25 * (spacing - 1.0), 0.0, 1.0);
}

// The pixel at `along`, from -1 to 1.
ivec2 on_line(ivec2 pixel, vec2 line, float along) {
    return inside(pixel + ivec2(roundEven(line * along)));
}
