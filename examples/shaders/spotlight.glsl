// What has moved in the last eight frames keeps its colour, and the rest turns dark gray.
//   afterimage play clip.mp4 -e shader:file=examples/shaders/spotlight.glsl

vec4 effect(ivec2 pixel) {
    vec4 now = history(0, pixel);
    float change = 0.0;
    for (int age = 1; age < 8; age++) change = max(change, distance(now, history(age, pixel)));
    vec3 gray = vec3(0.2 * dot(now.rgb, vec3(0.2126, 0.7152, 0.0722)));
    return vec4(mix(gray, now.rgb, smoothstep(0.02, 0.15, change)), now.a);
}
