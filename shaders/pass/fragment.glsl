// The fragment entry point of every pass.

layout(location = 0) out vec4 target;

void main() {
    target = effect(ivec2(gl_FragCoord.xy));
}
