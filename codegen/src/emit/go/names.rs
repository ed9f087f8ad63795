//! Go's names: its case style, what it reserves, and the package's name.

pub use crate::naming::assign_beside as assign;
use crate::naming::{self, Claim};

/// What the package of types declares whatever the specs say.
pub const PACKAGE_LEVEL: &[&str] = &["ParseArgs", "ParseOutput"];

/// The field that holds an open object's other keys.
pub const EXTRA_FIELD: &str = "AdditionalProperties";

/// What a struct may have beside the fields of its spec.
pub const STRUCT_LEVEL: &[&str] = &[EXTRA_FIELD, "MarshalJSON", "UnmarshalJSON", "Validate"];

/// The methods whose signatures `go vet` holds to the standard library's.
pub const VETTED_METHODS: &[&str] = &[
    "GobDecode",
    "GobEncode",
    "MarshalJSON",
    "MarshalXML",
    "ReadByte",
    "ReadRune",
    "UnmarshalJSON",
    "UnmarshalXML",
    "UnreadByte",
    "UnreadRune",
    "WriteByte",
];

/// Users' code depends on these: adding one renames fields.
const INITIALISMS: &[&str] = &[
    "ACL", "API", "ASCII", "CPU", "CSS", "CSV", "DNS", "EOF", "GUID", "HTML", "HTTP", "HTTPS",
    "ID", "IDs", "IP", "IPs", "JSON", "RPC", "SHA", "SMTP", "SQL", "SSH", "TCP", "TLS", "TTL",
    "UDP", "UI", "UID", "URI", "URIs", "URL", "URLs", "UUID", "UUIDs", "XML", "YAML",
];

/// Keywords, and the names that make a package impossible to import.
const NOT_PACKAGES: &str = "break case chan const continue default defer documentation else \
    fallthrough for func go goto if import init interface main map package range return select \
    struct switch type var";

/// `name` as an exported identifier, with Go's initialisms.
pub fn exported(name: &str) -> String {
    let camel = naming::camel(name);
    let mut ident = String::with_capacity(camel.len());
    let mut rest = camel.as_str();
    while !rest.is_empty() {
        let tail = rest[1..].find(|c: char| !c.is_ascii_lowercase());
        let (word, after) = rest.split_at(tail.map_or(rest.len(), |at| at + 1));
        let initialism = INITIALISMS.iter().find(|it| it.eq_ignore_ascii_case(word));
        ident.push_str(initialism.map_or(word, |it| it));
        rest = after;
    }
    ident
}

/// The claim of something that its identifier alone identifies.
pub fn claim(wanted: String, rank: u8) -> Claim {
    Claim {
        key: wanted.clone(),
        wanted,
        rank,
    }
}

/// The name of the package at the root of `module`.
pub fn package(module: &str) -> String {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let last = module.rsplit('/').find(|part| !is_version(part));
    let mut name = last.unwrap_or_default().to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric());
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !NOT_PACKAGES.split(' ').any(|it| it == name);
    if is_usable { name } else { "tools".to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn initialisms_are_whole_words() {
        for (name, ident) in [
            ("caseId", "CaseID"),
            ("image_urls", "ImageURLs"),
            ("identity", "Identity"),
            ("id2", "ID2"),
            ("HTTPServer", "HTTPServer"),
            ("2fa", "N2fa"),
        ] {
            assert_eq!(exported(name), ident);
        }
    }

    #[test]
    fn a_reserved_name_beats_a_declared_one() {
        let claims = [Claim::new("check", Some("validate"), exported)];
        let [ident] = &assign(STRUCT_LEVEL, claims)[..] else {
            panic!("one claim gets one name");
        };
        assert!(ident.starts_with("Validate") && ident != "Validate");
    }

    #[test]
    fn any_module_has_a_package_name() {
        for (module, name) in [
            ("example.com/log-tools", "logtools"),
            ("example.com/search/v2", "search"),
            ("example.com/search/generated/go", "tools"),
            ("example.com/3d", "tools"),
        ] {
            assert_eq!(package(module), name);
        }
    }
}
