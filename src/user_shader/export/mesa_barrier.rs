//! Mesa can move a load past a bare `barrier()`. computelab guards against that as it compiles (see
//! `gl/mesa_barrier.rs`); an exported shader, which may run anywhere, has the guard in its text.

use crate::glsl::code::Code;
use crate::glsl::{Edit, Source};

const GUARD: &str = "memoryBarrierShared()";

/// The edits that put the guard ahead of each `barrier()` that lacks it.
pub(super) fn guards(source: &Source) -> Vec<Edit> {
    let code = Code::new(&source.text);
    let mut edits = Vec::new();
    for call in code.find("barrier").filter(|&at| is_bare_call(&code, at)) {
        let closing = code.partner(call + 1);
        let is_statement = matches!(code.before(call, 1), ";" | "{" | "}")
            && code.word(closing + 1) == ";"
            && !code.in_directive(call);
        // The body of an `if` or of a macro has to stay one statement.
        let text = match is_statement {
            true => format!("{GUARD}; barrier()"),
            false => format!("({GUARD}, barrier())"),
        };
        edits.push((code.offset(call)..code.span(closing).end, text));
    }
    edits
}

/// A shader may also have a macro or a function of its own by that name.
fn is_bare_call(code: &Code, at: usize) -> bool {
    let takes_nothing =
        code.arguments(at).is_some() && code.words(code.inside(at + 1)).all(|word| word == "void");
    let is_guarded = code.before(at, 4) == "memoryBarrierShared";
    takes_nothing && !is_guarded && code.before(at, 1) != "define"
}
