// The compute entry point of every pass.

layout(binding = 0) uniform restrict writeonly image2D target;

void main() {
#ifdef PREPARES_TILE
    if (PREPARES_TILE) {
        prepare_tile();
        barrier();
    }
#endif
    ivec2 first = tile_origin() + ivec2(gl_LocalInvocationID.xy);
    if (any(greaterThanEqual(first, frames.size))) return;

    // An invocation's rows are a workgroup apart, so that each store still fills a block of pixels.
    int spacing = int(gl_WorkGroupSize.y);
    vec4 results[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        int y = first.y + row * spacing;
#ifdef ONCE_A_PIXEL
        if (row == 0 || y < frames.size.y) results[row] = effect(ivec2(first.x, y));
#else
        results[row] = effect(ivec2(first.x, y < frames.size.y ? y : first.y));
#endif
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        ivec2 pixel = first + ivec2(0, row * spacing);
        if (pixel.y < frames.size.y) imageStore(target, pixel, results[row]);
    }
}
