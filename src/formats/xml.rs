//! The XML in a file, within bounds. It has no DTD, and so no entities of its own.

use super::text::Text;
use crate::base::error::Result;
use crate::base::msg::Msg;
use roxmltree::{Document, Error as XmlError, Node};

const MAX_DEPTH: usize = 64;
const MAX_TAG_BYTES: usize = 8192;

/// One element with all that is in it.
pub struct Xml<'a> {
    text: &'a Text,
    /// After as many empty lines as came before it, so that lines keep their numbers.
    source: String,
}

impl<'a> Xml<'a> {
    /// The first element called `root` that starts a line or follows a tag, whatever surrounds it.
    pub fn find(text: &'a Text, root: &str) -> Option<Self> {
        let (opening, closing) = (format!("<{root}"), format!("</{root}>"));
        if !text.whole.contains(&opening) || text.whole.trim_start().starts_with('{') {
            return None;
        }
        let mut source = String::new();
        // Only a prefix on the lines of tags is dropped, since a comment or an attribute may look like one.
        for ((_, bare), line) in text.lines().zip(text.whole.lines()) {
            source += if bare.starts_with('<') || bare.is_empty() { bare } else { line.trim() };
            source.push('\n');
        }
        let mut position = 0;
        let start = loop {
            position += source[position..].find('<')?;
            let rest = &source[position..];
            let is_root = rest
                .strip_prefix(&opening)
                .is_some_and(|after| after.starts_with([' ', '\t', '\n', '>', '/']));
            if is_root
                && source[..position]
                    .trim_end_matches([' ', '\t'])
                    .chars()
                    .next_back()
                    .is_none_or(|last| "\n>\"'".contains(last))
            {
                break position;
            }
            position += if rest.starts_with("<!--") { rest.find("-->")? } else { 1 };
        };
        let end =
            source[start..].find(&closing).map_or(source.len(), |end| start + end + closing.len());
        Some(Self {
            text,
            source: "\n".repeat(source[..start].matches('\n').count()) + &source[start..end],
        })
    }

    pub fn parse(&self) -> Result<Document<'_>> {
        if self.text.whole.contains("<!ENTITY") {
            return Err(self
                .text
                .error(msg!("XML with entities of its own is not read. Remove its DOCTYPE.")));
        }
        // The parser recurses, so the depth is counted first. A quoted or commented `<` only makes it count more.
        let (mut depth, mut rest) = (0usize, &*self.source);
        while let Some(start) = rest.find('<') {
            rest = &rest[start..];
            let length = match rest.as_bytes().get(1) {
                _ if rest.starts_with("<!--") => rest.find("-->"),
                _ if rest.starts_with("<![CDATA[") => rest.find("]]>"),
                Some(b'?') => rest.find("?>"),
                _ => tag_length(rest),
            };
            let Some(length) = length else { break };
            match rest.as_bytes()[1] {
                b'/' => depth = depth.saturating_sub(1),
                b'!' | b'?' => {}
                _ if length > MAX_TAG_BYTES => depth = usize::MAX,
                _ => depth += usize::from(!rest[..length].ends_with('/')),
            }
            if depth > MAX_DEPTH {
                return Err(self.text.past_limit(msg!(
                    "the limit for XML is {0} levels, and {1} bytes in a tag.",
                    MAX_DEPTH,
                    MAX_TAG_BYTES
                )));
            }
            rest = &rest[length.max(1)..];
        }
        Document::parse(&self.source).map_err(|error| {
            let (said, at) = (error.to_string(), error.pos());
            let cause: String = said.replace(&format!(" at {at}"), "").chars().take(120).collect();
            // These have no position of their own.
            let is_at_end = matches!(
                error,
                XmlError::NoRootNode
                    | XmlError::UnclosedRootNode
                    | XmlError::UnexpectedEndOfStream
                    | XmlError::DtdDetected
                    | XmlError::NodesLimitReached
                    | XmlError::AttributesLimitReached
                    | XmlError::NamespacesLimitReached
            );
            let line =
                if is_at_end { self.source.trim_end().lines().count() } else { at.row as usize };
            self.text.error_at(line, msg!("the XML is broken or cut short ({0}).", cause))
        })
    }
}

/// Up to the `>` that is not in quotes; all of it if there is none.
fn tag_length(tag: &str) -> Option<usize> {
    let mut quote = None;
    let end = tag.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        byte == b'>' && quote.is_none()
    });
    end.or((tag.len() > 1).then_some(tag.len()))
}

/// A reason, led by the line of the element that it is about.
pub fn at(node: Node, why: Msg) -> Msg {
    msg!("line {0}: {1}", node.document().text_pos_at(node.range().start).row, why)
}

pub fn children<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

/// An element and those in it, one on each line, with the attributes that are kept and no text or comments.
pub fn written(element: Node, is_kept: &dyn Fn(&str) -> bool) -> String {
    let name = element.tag_name().name();
    let attributes = element.attributes().filter(|each| is_kept(each.name())).map(|each| {
        let value = each.value().replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        format!(" {}=\"{value}\"", each.name())
    });
    let inner = element.children().filter(Node::is_element).map(|each| written(each, is_kept));
    match (String::from_iter(attributes), String::from_iter(inner)) {
        (attributes, inner) if inner.is_empty() => format!("<{name}{attributes}/>\n"),
        (attributes, inner) => format!("<{name}{attributes}>\n{inner}</{name}>\n"),
    }
}
