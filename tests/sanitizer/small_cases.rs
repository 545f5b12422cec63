//! Each kind of fault in a line or two, beside its corrected twin.

use crate::{LINE, TILE, finds, run, silent, twins};

#[test]
fn texels_never_written() {
    let body = "void main() { if (P.x >= imageSize(picture).x« - 1¦») return;\n imageStore(picture, P, vec4(0, 1, 0, 0)); }";
    finds(twins(TILE, body), "error unwritten", &[6]).says("`picture`").says("(9, 0)");
    let whole = "void main() { imageStore(picture, P, vec4(1)); }";
    finds(run(TILE, whole, "--verify --json --groups 2,2"), "error unwritten", &[5]).says("12");
    silent(TILE, whole, "--groups 2,2 --allow unwritten");
}

#[test]
fn nan_and_infinity() {
    // Column 10 is outside the image, where a store does nothing.
    let body = "void main() { float x = 1.0 / float(«7¦10» - P.x);\n imageStore(picture, P, vec4(abs(x))); }";
    finds(twins(TILE, body), "error nan", &[5, 6]).says("`1.0 / 0.0`");
    let body =
        "void main() { float x = sqrt(«37.0¦39.0» - float(i));\n if (i < 40u) values[i] = x; }";
    finds(twins(LINE, body), "error undefined", &[5]).says("sqrt(-1");
}

#[test]
fn stores_out_of_range() {
    let body = "void main() { if (i «<=¦<» values.length())\n values[i] = 1.0; }";
    finds(twins(LINE, body), "error out-of-range", &[6]).says("index 40").says("40 elements");
    for body in [
        "void set(out float x) { x = 1.0; } void main() { «¦if (i < 40u)» set(values[i]); }",
        "#define AT(k) values[k]\nvoid main() { if (i < 40u) AT(int(i)« - 1¦») += 1.0; }",
        "layout(std430, binding = 1) buffer B { uint bins[4]; } b; void main() { atomicAdd(b.bins[i % «5u¦4u»], 1u); }",
        "shared float tile[2][«7¦8»]; void main() { tile[lane / 8u][lane % 8u] = 1.0; }",
    ] {
        finds(twins(LINE, body), "error out-of-range", &[]);
    }
}

#[test]
fn races_between_work_groups() {
    for body in [
        "void main() { if (lane == 0u)\n «total = i¦atomicMax(total, i)»; }",
        "void main() { if (lane == 0u)\n «total += 1u¦atomicAdd(total, 1u)»; }",
        "void main() { if (i < 40u)\n values[i« / 2u¦»]++; }",
    ] {
        finds(twins(LINE, body), "error race", &[6]);
    }
    let body = "layout(r32f, binding = 1) uniform image2D heat; void main() { imageStore(picture, P, vec4(1));
        imageStore(heat, P, imageLoad(heat, «ivec2(P.x % 4, P.y)¦P») + 1.0); }";
    finds(twins(TILE, body), "error race", &[6]).says("`heat`");
}

#[test]
fn a_shared_array_is_cleared_while_atomics_still_update_it() {
    let body = "shared uint bins[16]; void main() { bins[lane] = 0u; barrier();
        atomicAdd(bins[15u - lane], 1u); «¦barrier();»
        bins[lane] = 0u; barrier(); if (i < 40u) values[i] = float(bins[0]); }";
    finds(twins(LINE, body), "error race", &[6, 7]).says("`bins");
}

#[test]
fn an_append_is_accepted_on_request_and_is_still_checked() {
    let append = "void main() { if (i % 2u == 1u) values[atomicAdd(total, 1u)] = float(i); }";
    run(LINE, append, "--verify").exits(1).says("--any-order Data");
    silent(LINE, &format!("//! --any-order values\n{append}"), "");
    let lossy = append.replace("float(i)", "float(i * atomicAdd(total, 0u))");
    run(LINE, &lossy, "--verify --any-order values").exits(1).says("error[order]");
    silent(LINE, &lossy, "--allow order");
}

#[test]
fn shared_memory_that_was_never_written() {
    let body = "struct Pair { vec2 a[2]; bool b; }; shared Pair pairs[16];\nshared uint sum;
        void main() { pairs[lane].a[1] = vec2(1); «¦if (lane == 0u) sum = 0u;» barrier();
            atomicAdd(sum, uint(pairs[15u - lane].a[1].y)); barrier(); if (i < 40u) values[i] = float(sum); }";
    finds(twins(LINE, body), "error uninitialised", &[8]).says("`sum`");
    let body = "shared float tile[16]; void main() { «if (i < 40u)¦» tile[lane] = 1.0; barrier();
        if (i < 40u) values[i] = tile[15u - lane]; }";
    finds(twins(LINE, body), "error uninitialised", &[6]).says("tile[15]");
}

#[test]
fn warnings() {
    for (body, kind, line, words) in [
        (
            "void wait() { barrier(); }\nvoid main() { uint k = «i¦gl_WorkGroupID.x» * 2u; if (k > 63u) { return; }\n wait(); if (i > 9u) return; }",
            "divergent-barrier",
            7,
            "may `return` ahead of this barrier()",
        ),
        (
            "uniform float gain«¦ = 0.0»; void main() { if (i < 40u) values[i] = gain; }",
            "uninitialised",
            5,
            "the uniform `gain` is never set",
        ),
        (
            "layout(std430, binding = «9¦7») buffer B { uint b; }; void main() { atomicAdd(b, 1u); }",
            "limit",
            5,
            "is 9, and OpenGL 4.3 guarantees only 7",
        ),
        (
            "const uint N = «513u¦511u»; shared float big[N * gl_WorkGroupSize.x]; void main() { big[lane] = 1.0; }",
            "limit",
            5,
            "is 32832, and OpenGL 4.3 guarantees only 32768",
        ),
    ] {
        let outcome = twins(LINE, body);
        // A driver that has only the guaranteed shared memory refuses by itself.
        if !outcome.stderr.contains("too much shared memory") {
            finds(outcome, &format!("warning {kind}"), &[line]).says(words);
        }
    }
    let deep = "#version 430\nlayout(local_size_z = 65) in;\nvoid main() {}";
    let outcome = run(deep, "", "--verify");
    assert!(outcome.status == Some(1) || outcome.stderr.contains("local_size_z is 65"));
}

#[test]
fn a_black_picture_gets_its_likely_cause() {
    for (declaration, store, cause) in [
        ("uniform float time;", "P, vec4(time)", "--set time=@time"),
        ("uniform sampler2D photo;", "P, texture(photo, vec2(0))", "--image photo=FILE"),
        ("", "P + 100, vec4(1)", "falls outside the image"),
        ("", "P, vec4(P / imageSize(picture), 0, 1)", "a division of integers"),
        ("uniform float iTime;", "P, vec4(iTime, 0, 0, 1)", "try --frames 60"),
    ] {
        let body = format!("{declaration} void main() {{ imageStore(picture, {store}); }}");
        run(TILE, &body, "").exits(0).says("hint: the picture is all black; a.comp:5").says(cause);
    }
}

#[test]
fn correct_shaders_of_other_kinds_are_silent() {
    let es =
        "#version 310 es\nprecision mediump float;\nlayout(local_size_x = 4, local_size_y = 4) in;
        layout(rgba8, binding = 0) writeonly uniform highp image2D picture; shared vec3 row[4];
        layout(std430, binding = 0) buffer B { uint n; uint v[]; };\n";
    let body = "void main() { uvec2 p = gl_GlobalInvocationID.xy; assert(p.x < 12u, \"%u\", p);
        if (gl_LocalInvocationID.y == 0u) row[p.x % 4u] = vec3(1); memoryBarrierShared(); barrier();
        if (p.y == 0u) v[p.x] += 1u; imageStore(picture, ivec2(p), vec4(row[0], 1)); }";
    let outcome = run(es, body, "--verify --frames 6").exits(0);
    assert!(!outcome.stderr.contains("warning"), "{outcome:#?}");
    let ping_pong = "layout(r32ui, binding = 1) uniform uimage2D a; layout(r32ui, binding = 2) uniform uimage2D b;
        void put(ivec2 p, uvec4 v) { imageStore(b, p, v); }
        void main() { put(P, imageLoad(a, P + 1) + gl_NumWorkGroups.x); imageStore(picture, P, vec4(1)); }";
    silent(TILE, ping_pong, "--swap a,b --frames 5");
    let arrays =
        "//! --set gain=1\nlayout(std140, binding = 0) uniform U { float gain; vec3 padding; };
        layout(r32f, binding = 1) uniform image2D layers[2];
        void main() { imageStore(layers[1], P, vec4(gain)); imageStore(picture, P, vec4(1)); }";
    silent(TILE, arrays, "");
    let turns = "void main() { float total = 0.0; total += 1.0; for (uint k = 0u; k < 16u; k++) {
        if (lane == k) values[gl_WorkGroupID.x] += total; memoryBarrierBuffer(); barrier(); } }";
    silent(LINE, turns, "");
}

#[test]
fn an_undefined_value_names_the_invocation_that_made_it() {
    let body =
        "shared float roots[16]; void main() { roots[lane] = sqrt(«14.0¦15.0» - float(lane));
        barrier(); if (i == 0u) values[0] = roots[15]; }";
    finds(twins(LINE, body), "error undefined", &[5, 6]).says("invocation 15 of group 0 computes");
}

#[test]
fn a_loop_that_a_bad_index_keeps_going_is_no_second_finding() {
    let body = "//! --max-turns 1000\nvoid main() { const uint next[3] = uint[](1u, 2u, «7u¦3u»); uint at = 0u;
        for (;;) { at = next[at]; if (at == 3u) break; } if (i < 40u) values[i] = float(at); }";
    finds(twins(LINE, body), "error out-of-range", &[7]);
}

#[test]
fn the_idle_lanes_of_a_small_group_use_up_no_turns() {
    for size in ["local_size_x = 3", "local_size_x = 3, local_size_y = 3"] {
        let head = LINE.replace("local_size_x = 16", size);
        // A lane beyond the group would never get to 1.
        let body = "void main() {
            shared_next[gl_LocalInvocationIndex] = 1u; barrier(); uint at = 0u;
            while (at != 1u) at = shared_next[gl_LocalInvocationIndex];
            values[gl_LocalInvocationIndex] = float(at); }";
        let body = format!("shared uint shared_next[9];\n{body}");
        run(&head, &body, "--groups 1 --buffer values=9").exits(0);
    }
}

#[test]
fn advice_on_a_race_in_a_block_suits_the_shader() {
    let advice = |head: &str, body: &str| run(head, body, "--verify").exits(1).stderr;
    let unfenced = "void main() { if (i == 0u) values[0] = 1.0;
        barrier(); if (i == 1u) values[1] = values[0]; }";
    let coherent = LINE.replace("buffer Data", "coherent buffer Data");
    let sized = format!("//! --buffer values=40\n{unfenced}");
    assert!(advice(LINE, unfenced).contains("in that order, and declare it `coherent`"));
    assert!(advice(&coherent, &sized).contains("in that order\n"));

    let announced = "void main() { if (i == 0u) values[0] = 1.0;
        if (lane == 0u && atomicAdd(total, 1u) == 2u) values[1] = values[0]; }";
    let unannounced = announced.replace("atomicAdd(total, 1u) == 2u", "i == 32u");
    assert!(advice(LINE, announced).contains("if an atomic announces the store"));
    assert!(!advice(LINE, &unannounced).contains("atomic"));
}
