//! Expands a `macro_rules!` of one rule, since some of the Builder's methods and enums come from those.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub struct Macro {
    pattern: Vec<Piece>,
    body: Vec<Piece>,
}

enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    /// In a pattern it has a kind, such as `ident`.
    Variable(String, Option<String>),
    Repetition(Vec<Piece>, Option<TokenTree>),
}

#[derive(Default)]
struct Bindings {
    fragments: HashMap<String, Vec<TokenTree>>,
    /// The variables of each repetition, and its rounds.
    repetitions: Vec<(Vec<String>, Vec<Bindings>)>,
}

impl Macro {
    pub fn new(definition: TokenStream) -> Option<Macro> {
        let [TokenTree::Group(pattern), _, _, TokenTree::Group(body), ..] = &trees(definition)[..] else { return None };
        Some(Macro { pattern: parse(pattern, true), body: parse(body, false) })
    }

    pub fn expand(&self, input: TokenStream) -> Option<TokenStream> {
        let mut bindings = Bindings::default();
        bindings.bind(&self.pattern, &trees(input)).filter(|rest| rest.is_empty())?;
        Some(transcribe(&self.body, &[&bindings]))
    }
}

fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn is_one_of(token: &TokenTree, characters: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if characters.contains(punct.as_char()))
}

fn parse(group: &Group, is_pattern: bool) -> Vec<Piece> {
    let mut tokens = group.stream().into_iter().peekable();
    let mut pieces = Vec::new();
    while let Some(token) = tokens.next() {
        pieces.push(match (tokens.next_if(|_| is_one_of(&token, "$")), token) {
            (Some(TokenTree::Group(repeated)), _) => {
                let separator = tokens.next_if(|next| !is_one_of(next, "*+?"));
                tokens.next();
                Piece::Repetition(parse(&repeated, is_pattern), separator)
            }
            (Some(name), _) => {
                let kind = if is_pattern { tokens.nth(1) } else { None };
                Piece::Variable(name.to_string(), kind.map(|kind| kind.to_string()))
            }
            (None, TokenTree::Group(inner)) => Piece::Group(inner.delimiter(), parse(&inner, is_pattern)),
            (None, token) => Piece::Token(token),
        });
    }
    pieces
}

fn variables(pieces: &[Piece]) -> Vec<String> {
    let of_piece = |piece: &Piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![name.clone()],
        Piece::Group(_, inner) | Piece::Repetition(inner, _) => variables(inner),
    };
    pieces.iter().flat_map(of_piece).collect()
}

impl Bindings {
    /// Matches the start of `input`, and gives the rest.
    fn bind<'a>(&mut self, pattern: &[Piece], mut input: &'a [TokenTree]) -> Option<&'a [TokenTree]> {
        for piece in pattern {
            input = match (piece, input) {
                (Piece::Token(wanted), [token, rest @ ..]) if wanted.to_string() == token.to_string() => rest,
                (Piece::Group(delimiter, inner), [TokenTree::Group(group), rest @ ..])
                    if group.delimiter() == *delimiter =>
                {
                    self.bind(inner, &trees(group.stream()))?.is_empty().then_some(rest)?
                }
                (Piece::Variable(name, kind), [_, ..]) => {
                    let length = match kind.as_deref()? {
                        "ident" | "literal" | "tt" => 1,
                        "meta" => input.len(),
                        _ => input.iter().take_while(|token| !is_one_of(token, ",;")).count(),
                    };
                    self.fragments.insert(name.clone(), input[..length].to_vec());
                    &input[length..]
                }
                (Piece::Repetition(inner, separator), _) => self.bind_rounds(inner, separator.as_ref(), input),
                _ => return None,
            };
        }
        Some(input)
    }

    fn bind_rounds<'a>(
        &mut self,
        pattern: &[Piece],
        separator: Option<&TokenTree>,
        mut input: &'a [TokenTree],
    ) -> &'a [TokenTree] {
        let mut rounds = Vec::new();
        let mut round = Bindings::default();
        while let Some(rest) = round.bind(pattern, input).filter(|rest| rest.len() < input.len()) {
            rounds.push(std::mem::take(&mut round));
            let is_separated = rest.first().zip(separator).is_some_and(|(a, b)| a.to_string() == b.to_string());
            input = &rest[is_separated.into()..];
        }
        self.repetitions.push((variables(pattern), rounds));
        input
    }
}

/// The innermost scope comes last.
fn transcribe(body: &[Piece], scopes: &[&Bindings]) -> TokenStream {
    let mut output = TokenStream::new();
    for piece in body {
        match piece {
            Piece::Token(token) => output.extend([token.clone()]),
            Piece::Group(delimiter, inner) => {
                output.extend([TokenTree::from(Group::new(*delimiter, transcribe(inner, scopes)))]);
            }
            Piece::Variable(name, _) => {
                let fragment = scopes.iter().rev().find_map(|scope| scope.fragments.get(name));
                output.extend(fragment.into_iter().flatten().cloned());
            }
            Piece::Repetition(inner, separator) => {
                let used = variables(inner);
                let mut repetitions = scopes.iter().rev().flat_map(|scope| &scope.repetitions);
                let repetition = repetitions.find(|(names, _)| names.iter().any(|name| used.contains(name)));
                for (index, round) in repetition.into_iter().flat_map(|(_, rounds)| rounds).enumerate() {
                    output.extend(separator.clone().filter(|_| index > 0));
                    output.extend(transcribe(inner, &[scopes, &[round]].concat()));
                }
            }
        }
    }
    output
}
