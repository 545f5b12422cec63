//! Mesa's logs are recorded ones. The others are written in those vendors' formats.

use super::*;
use crate::glsl::Shader;

/// `code` is line 3 of the file, and line 4 to the driver.
fn explained(code: &str, log: &str) -> String {
    let text = format!("#version 430\nvoid main() {{ float total;\n{code}\n}}");
    let shader = Shader::from_text("my.comp", &text).define("SHIFTS_LINES", 1);
    explain(log, &Source::load(&shader, None).unwrap())
}

#[track_caller]
fn each_gives_one_error(code: &str, logs: &[&str], help: &str) {
    for log in logs {
        let message = explained(code, log);
        assert_eq!(message.matches("-->").count(), 1, "{message}");
        assert!(message.contains("my.comp:3") && message.contains(help), "{message}");
        assert!(message.lines().count() <= 8, "{message}");
    }
}

#[test]
fn an_undeclared_name_is_reported_once_by_every_vendor() {
    let logs = [
        "0(4) : error C1503: undefined variable \"totl\"\n0(5) : error C1503: undefined variable \"totl\"",
        "0:4(1): error: `totl' undeclared\n0:4(1): error: type mismatch\n0:5(5): error: `totl' undeclared",
        "Compute shader failed to compile with the following errors:\n\
         ERROR: 0:4: error(#143) Undeclared identifier: totl\n\
         ERROR: error(#273) 1 compilation errors.  No code generated",
        "ERROR: 0:4: 'totl' : undeclared identifier \nERROR: 0:5: 'sin' : no matching overloaded function found",
    ];
    each_gives_one_error("totl += 1.0;\nsin(totl);", &logs, "did you mean `total`?");
}

#[test]
fn an_early_end_with_no_line_is_put_at_the_last_one() {
    let log = "(0) : error C0000: syntax error, unexpected $end at token \"<EOF>\"";
    let message = explained("if (true) {", log);
    assert!(message.contains("my.comp:4") && message.contains("never closed"), "{message}");
}

#[test]
fn an_unsigned_position_gets_its_fix_from_every_vendor() {
    let logs = [
        "0(4) : error C1115: unable to find compatible overloaded function \
         \"imageStore(struct image2D4x8_bindless, uvec2, vec4)\"",
        "0:4(2): error: no matching function for call to `imageStore(image2D, uvec2, vec4)'; \
         candidates are:\n0:4(2): error:    void imageStore(image1D, int, vec4)",
        "ERROR: 0:4: error(#202) No matching overloaded function found: imageStore",
        "ERROR: 0:4: 'imageStore' : no matching overloaded function found (using implicit conversion)",
    ];
    each_gives_one_error("imageStore(a, gl_GlobalInvocationID.xy, b);", &logs, "ivec2(...)");
}

#[test]
fn a_conversion_and_a_macro_get_their_fixes_from_every_vendor() {
    let logs = [
        "0(4) : error C7011: implicit cast from \"uint\" to \"int\"",
        "0:4(1): error: initializer of type uint cannot be assigned to variable of type int",
        "ERROR: 0:4: error(#160) Cannot convert from: \"highp uint\" to: \"highp int\"",
        "ERROR: 0:4: '=' :  cannot convert from 'highp uint' to 'highp int'",
    ];
    each_gives_one_error("int i = 1u;", &logs, "with int(...)");
    let logs = [
        "0(4) : error C1503: undefined variable \"GROUP\"\n0(4) : error C1059: non constant expression",
        "0:4(8): error: compile-time constant expressions require GLSL 4.40 or ARB_enhanced_layouts",
        "ERROR: 0:4: 'GROUP' : syntax error syntax error",
    ];
    each_gives_one_error("layout(local_size_x = GROUP) in;", &logs, "-D GROUP=");
}

#[test]
fn separate_mistakes_are_all_reported_and_unknown_lines_are_kept() {
    let log = "0:4(1): error: `a' undeclared\n0:5(1): error: `b' undeclared\nInternal failure 7";
    let message = explained("a;\nb;", log);
    assert!(message.contains("my.comp:3") && message.contains("my.comp:4"), "{message}");
    assert!(message.ends_with("Internal failure 7"), "{message}");
    assert_eq!(explained("", "0:99(1): error: past the end"), "error: past the end");
}

#[test]
fn a_message_with_no_place_is_put_on_the_line_that_reads() {
    let code = "total = 1.0;\nfloat copy = total;";
    let message = explained(code, "0:0(0): error: Read from write-only variable `total'");
    assert!(message.contains("my.comp:4"), "{message}");
}
