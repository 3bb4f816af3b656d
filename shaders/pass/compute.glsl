// The compute entry point of every pass.

layout(local_size_x_id = 7, local_size_y_id = 8) in;
// An invocation that computes several rows before it stores any keeps more reads in flight.
layout(constant_id = 9) const int ROWS_ = 1;
const int ROWS = ROWS_ % 100;

layout(binding = 0) uniform restrict writeonly image2D target;

void main() {
    int step = ROWS_ > 100 ? int(gl_WorkGroupSize.y) : 1;
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, ROWS);
    if (ROWS_ > 100) first.y = int(gl_WorkGroupID.y * gl_WorkGroupSize.y * ROWS + gl_LocalInvocationID.y);
    if (any(greaterThanEqual(first, frames.size))) return;

    vec4 results[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        results[row] = effect(ivec2(first.x, min(first.y + row * step, frames.size.y - 1)));
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        if (first.y + row * step < frames.size.y) imageStore(target, first + ivec2(0, row * step), results[row]);
    }
}
