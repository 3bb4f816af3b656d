// The compute entry point of every pass.

layout(local_size_x_id = 7, local_size_y_id = 8) in;
// An invocation that computes several rows before it stores any keeps more reads in flight.
layout(constant_id = 9) const int ROWS = 1;

layout(binding = 0) uniform restrict writeonly image2D target;

void main() {
    // An invocation's rows are a workgroup apart, so that each store still fills whole tiles.
    int spacing = int(gl_WorkGroupSize.y);
    ivec2 first = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) * ivec2(1, ROWS) + ivec2(gl_LocalInvocationID.xy);
    if (any(greaterThanEqual(first, frames.size))) return;

    vec4 results[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        results[row] = effect(ivec2(first.x, min(first.y + row * spacing, frames.size.y - 1)));
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        ivec2 pixel = first + ivec2(0, row * spacing);
        if (pixel.y < frames.size.y) imageStore(target, pixel, results[row]);
    }
}
