// The push constants of every pass of velocity blur.

struct Params {
    // From a stored velocity to the pixels that are covered in half of the exposure.
    vec2 to_travel;
    float longest_travel;
    float far_depth;
    // A tile is 1 << tile_shift pixels a side.
    int tile_shift;
    int samples;
};
