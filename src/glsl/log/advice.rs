//! Suggested fixes for common mistakes, recognised from each driver's wording.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Message;
use crate::glsl::Source;
use crate::glsl::text::{is_name, tokens};

#[derive(Default)]
pub(super) struct Advice {
    /// Replaces the driver's message where that is misleading.
    pub(super) title: Option<String>,
    pub(super) help: Option<String>,
}

/// Names from HLSL, CUDA and older GLSL, and what GLSL 4.30 calls them.
#[rustfmt::skip]
const FOREIGN_NAMES: [(&str, &str); 24] = [
    ("lerp", "mix"), ("frac", "fract"), ("fmod", "mod"), ("rsqrt", "inversesqrt"),
    ("atan2", "atan"), ("saturate", "clamp(x, 0.0, 1.0)"), ("fabs", "abs"),
    ("float2", "vec2"), ("float3", "vec3"), ("float4", "vec4"), ("float4x4", "mat4"),
    ("int2", "ivec2"), ("int3", "ivec3"), ("uint2", "uvec2"), ("uint3", "uvec3"),
    ("groupshared", "shared"), ("__shared__", "shared"), ("__syncthreads", "barrier"),
    ("threadIdx", "gl_LocalInvocationID"), ("blockIdx", "gl_WorkGroupID"),
    ("blockDim", "gl_WorkGroupSize"), ("gridDim", "gl_NumWorkGroups"),
    ("texture2D", "texture"), ("textureCube", "texture"),
];

/// The built-in names that are misspelt most.
#[rustfmt::skip]
const BUILT_IN_NAMES: [&str; 14] = [
    "gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_LocalInvocationIndex", "gl_WorkGroupID",
    "gl_WorkGroupSize", "gl_NumWorkGroups", "imageStore", "imageLoad", "imageSize", "texelFetch",
    "smoothstep", "normalize", "atomicAdd", "memoryBarrierShared",
];

/// Lower-case fragments of driver messages, and the help to show if any of them matches.
const BY_WORDING: [(&[&str], &str); 11] = [
    (
        &["write-only", "writeonly"],
        "a `writeonly` image or block cannot be read, not even by an atomic; remove the qualifier",
    ),
    (&["drops `readonly'"], "the image is `readonly`; remove the qualifier to store to it"),
    (
        &["read-only", "readonly", "assignment to const"],
        "a uniform, a constant or a `readonly` block cannot be changed; change a copy, or remove \
         the qualifier",
    ),
    (&["operator %", "'%'"], "`%` is for integers; mod(x, y) is for floats"),
    (&["reserved word"], "this word is reserved in GLSL; choose another name"),
    (&["index must be integer"], "convert the index with int(...)"),
    (&["must be scalar boolean", "boolean expression expected"], "compare, as in `x != 0`"),
    (&["array size must be"], "an array's length is a constant or a macro, which -D can define"),
    (
        &["local group size", "work group size specified"],
        "add `layout(local_size_x = 64) in;` ahead of main()",
    ),
    (&["too much shared memory"], "OpenGL 4.3 guarantees 32,768 bytes; use a smaller tile"),
    (EARLY_END, "a `{` is never closed, or the last declaration lacks its `;`"),
];

const EARLY_END: &[&str] = &["unexpected end of file", "unexpected $end", "pre-mature eof"];

static UNDECLARED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    patterns(&[
        r"`(\w+)' undeclared",
        r"no function with name '(\w+)'",
        r#"undefined variable "(\w+)""#,
        r"Undeclared identifier:? (\w+)",
        r"'(\w+)' : undeclared identifier",
    ])
});

/// Each captures the type that was given and the one that was wanted.
static CONVERSIONS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    patterns(&[
        r"of type (\w+) cannot be assigned to variable of type (\w+)",
        r#"implicit cast from "(\w+)" to "(\w+)""#,
        r"[Cc]annot convert from:? ['\x22](?:\w+ )*(\w+)['\x22] to:? ['\x22](?:\w+ )*?(u?int|float|bool)\b",
    ])
});

fn patterns(patterns: &[&str]) -> Vec<Regex> {
    patterns.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect()
}

pub(super) fn undeclared_name(message: &str) -> Option<&str> {
    UNDECLARED.iter().find_map(|pattern| Some(pattern.captures(message)?.get(1)?.as_str()))
}

/// Guesses the line for a message that has no line number.
pub(super) fn likely_line(message: &str, source: &Source) -> Option<usize> {
    let has = |line: &str, name: &str| tokens(line).any(|word| word == name);
    let mut lines = (1..).zip(source.text.lines());
    let wording = message.to_lowercase();
    let found = if wording.contains("shared memory") {
        lines.find(|(_, line)| tokens(line).next() == Some("shared"))
    } else if EARLY_END.iter().any(|it| wording.contains(it)) {
        lines.filter(|(_, line)| !line.trim().is_empty()).last()
    } else {
        let name = message.split(['`', '\'', '"']).nth(1)?;
        let mentions: Vec<(usize, &str)> = lines.filter(|(_, line)| has(line, name)).collect();
        let uses = mentions.get(1..).unwrap_or_default();
        let read = uses.iter().find(|(_, line)| reads(line, name));
        read.filter(|_| message.contains("write-only"))
            .or(uses.first())
            .or(mentions.first())
            .copied()
    };
    found.map(|(number, _)| number)
}

/// Whether a line does more with `name` than assign to it or ask for its length.
fn reads(line: &str, name: &str) -> bool {
    let words: Vec<&str> = tokens(line).collect();
    (0..words.len()).filter(|&at| words[at] == name).any(|at| {
        let mut next = at + 1;
        let mut depth = 0;
        while let Some(&word) = words.get(next) {
            depth += i32::from(word == "[") - i32::from(word == "]");
            if depth <= 0 && word != "]" && word != "." && words[next - 1] != "." {
                break;
            }
            next += 1;
        }
        let is_assigned = words.get(next) == Some(&"=") && words.get(next + 1) != Some(&"=");
        !is_assigned && words[next - 1] != "length"
    })
}

pub(super) fn advise(message: &Message, source: &Source) -> Advice {
    let lines: Vec<&str> = source.text.lines().take(message.line.unwrap_or(0)).collect();
    let (&line, before) = lines.split_last().unwrap_or((&"", &[]));
    let wording = message.text.to_lowercase();
    if let Some(name) = undefined_in_layout(line, before).filter(|_| message.is_error) {
        return Advice {
            title: Some(format!("`{name}` is not defined")),
            help: Some(define(name)),
        };
    }
    let known = BY_WORDING.iter().find(|(parts, _)| parts.iter().any(|it| wording.contains(it)));
    let help = if let Some(name) = undeclared_name(&message.text) {
        for_undeclared(name, source)
    } else if wording.contains("overloaded function") || wording.contains("no matching function") {
        for_call(message, line)
    } else if let Some(types) = CONVERSIONS.iter().find_map(|it| it.captures(&message.text)) {
        Some(format!("convert the {} with {}(...)", &types[1], &types[2]))
    } else if let Some((_, help)) = known {
        Some((*help).to_owned())
    } else if wording.contains("syntax error") {
        tokens(line).find_map(in_glsl).or_else(|| missing_semicolon(before, source))
    } else {
        None
    };
    Advice { title: None, help }
}

fn define(name: &str) -> String {
    format!("if the host program defines it, give it a value with -D {name}=VALUE")
}

fn in_glsl(name: &str) -> Option<String> {
    let (_, ours) = FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == name)?;
    Some(format!("GLSL spells `{name}` as `{ours}`"))
}

/// `GROUP` in `layout(local_size_x = GROUP)`, if no earlier line has that name.
fn undefined_in_layout<'a>(line: &'a str, before: &[&str]) -> Option<&'a str> {
    let (_, rest) = line.split_once("layout")?;
    let words: Vec<&str> = tokens(rest).take_while(|word| *word != ")").collect();
    let is_new = |name: &str| before.iter().all(|line| tokens(line).all(|word| word != name));
    let values = words.windows(2).filter(|pair| pair[0] == "=").map(|pair| pair[1]);
    values.into_iter().find(|value| is_name(value) && is_new(value))
}

fn for_undeclared(name: &str, source: &Source) -> Option<String> {
    if let Some(help) = in_glsl(name) {
        return Some(help);
    }
    if ["gl_FragCoord", "gl_FragColor", "dFdx", "dFdy", "fwidth"].contains(&name) {
        return Some(format!("only a fragment shader has `{name}`; name its file .frag"));
    }
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    let others = tokens(&source.text).chain(BUILT_IN_NAMES).filter(|it| is_name(it) && *it != name);
    let nearest = others.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|nearest| likeness(nearest) > 0.9) {
        Some(nearest) => Some(format!("did you mean `{nearest}`?")),
        None if name == name.to_uppercase() => Some(define(name)),
        None => None,
    }
}

/// Help for a call that matches no overload. Mesa and NVIDIA list the argument types; for other
/// drivers they are guessed from the source line.
fn for_call(message: &Message, line: &str) -> Option<String> {
    let words: Vec<&str> = message.text.split('"').flat_map(tokens).collect();
    let takes_texel = |word: &&&str| word.starts_with("image") || word.starts_with("texelFetch");
    if let Some(function) = words.iter().find(takes_texel) {
        let position = arguments(&message.text).get(1).map(|it| it.trim_start_matches('u'));
        let side = match position {
            Some(given) => given.strip_prefix("vec"),
            None if line.contains("ivec") || !line.contains("InvocationID") => None,
            None => {
                Some(if line.contains("ID.xy,") || line.contains("ID.xy)") { "2" } else { "3" })
            }
        };
        if let Some(side) = side {
            return Some(format!(
                "{function} takes its position as signed integers; wrap it in ivec{side}(...)"
            ));
        }
    }
    if let Some(help) = words.iter().find_map(|word| in_glsl(word)) {
        return Some(help);
    }
    let given = arguments(&message.text);
    if words.contains(&"atomicAdd") && given.first() == Some(&"float") {
        return Some("core GLSL has atomics only for int and uint; add in fixed point".to_owned());
    }
    // On a tie, take the first overload listed, which is the simplest.
    let fit = |candidate: &&String| {
        let wanted = arguments(candidate);
        let same = wanted.iter().zip(&given).filter(|(a, b)| a == b).count();
        (same, wanted.len() == given.len())
    };
    let nearest = message.candidates.iter().rev().max_by_key(fit)?;
    Some(format!("the nearest is `{nearest}`"))
}

/// The types between the brackets of `f(a, b)`, if `text` has such a call.
fn arguments(text: &str) -> Vec<&str> {
    let call = text.rsplit_once('(').and_then(|(_, rest)| rest.split_once(')'));
    call.map(|(list, _)| list.split(',').map(str::trim).collect()).unwrap_or_default()
}

/// A compiler notices a missing `;` only on the next line.
fn missing_semicolon(before: &[&str], source: &Source) -> Option<String> {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let index = before.iter().rposition(is_code)?;
    let (first, last) = (tokens(before[index]).next()?, tokens(before[index]).last()?);
    let is_head = matches!(first, "if" | "else" | "for" | "while" | "do" | "}");
    let ends_a_value = matches!(last, ")" | "]") || last.starts_with(char::is_alphanumeric);
    let (_, number) = source.place(index + 1).filter(|_| ends_a_value && !is_head)?;
    Some(format!("line {number} does not end with `;`"))
}
