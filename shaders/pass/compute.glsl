// The compute entry point of every pass.

layout(binding = 0) uniform restrict writeonly image2D target;

void main() {
#ifdef PREPARES_TILE
    if (PREPARES_TILE) {
        prepare_tile();
        barrier();
    }
#endif
    current_row = 0;
    ivec2 first = tile_origin() + place_in_tile();
    if (any(greaterThanEqual(first, frames.size))) return;

    vec4 results[ROWS];
    int ys[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        current_row = row;
        int y = ys[row] = tile_origin().y + place_in_tile().y;
#ifdef ONCE_A_PIXEL
        if (row == 0 || y < frames.size.y) results[row] = effect(ivec2(first.x, y));
#else
        results[row] = effect(ivec2(first.x, y < frames.size.y ? y : first.y));
#endif
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        if (ys[row] < frames.size.y) imageStore(target, ivec2(first.x, ys[row]), results[row]);
    }
}
