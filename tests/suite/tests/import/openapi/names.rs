//! The names of tools, and the choice of operations.

use toolspec_suite::Run;

use super::setup::{Api, toolspec};

#[test]
fn ids_that_collide_are_too_long_or_are_missing_give_names_that_clients_accept() {
    let long = "listAllOfTheSelfHostedRunnerGroupsThatHaveAccessToAnOrganizationInAnEnterprise";
    let api = Api::import(&format!(
        "paths:
  /a: {{ get: {{ operationId: listPets }}, post: {{ operationId: list-pets }} }}
  /b: {{ get: {{ operationId: list_pets }} }}
  /c: {{ get: {{ operationId: list_pets_2 }} }}
  /d: {{ get: {{ operationId: {long} }} }}
  /e: {{ get: {{ operationId: {long} }} }}
  /f: {{ get: {{ operationId: pets/名称.v2 }}, put: {{ operationId: 404 }}, head: {{ operationId: '-' }} }}
  /pets/{{petId}}: {{ delete: {{}} }}"
    ));
    let expected = [
        "delete_pets_by_pet_id",
        "head_f",
        "list_all_self_hosted_access_to_organization_enterprise",
        "list_all_self_hosted_to_organization_enterprise",
        "list_pets",
        "list_pets_2",
        "list_pets_3",
        "list_pets_post",
        "n404",
        "pets_ming_cheng_v2",
    ];
    assert_eq!(api.names("tools"), expected);
    for client in ["anthropic", "openai", "gemini", "cursor"] {
        let ran = toolspec(&api.folder, &["check", "--client", client]).succeed();
        assert!(!ran.stderr.contains("client-name"), "{}", ran.stderr);
    }
}

const SHOP: &str = "paths:
  /pets:
    get: { operationId: listPets, tags: [Pet Care], responses: { 200: { $ref: '#/components/responses/Pet' } } }
    post: { operationId: listPets, tags: [Pet Care, admin] }
  /pets/{id}/photos: { delete: { operationId: dropPhotos } }
  /orders: { get: { responses: { 200: { $ref: '#/components/responses/Order' } } } }
components:
  responses:
    Pet: { content: { application/json: { schema: { properties: { name: { type: string } } } } } }
    Order: { content: { application/json: { schema: { properties: { id: { type: integer } } } } } }";

#[test]
fn operations_are_chosen_by_tag_id_or_route_and_keep_their_names() {
    for (flags, tools) in [
        (
            &["--include", "pet care"][..],
            &["list_pets", "list_pets_post"][..],
        ),
        (&["--include", "admin"], &["list_pets_post"]),
        (
            &["--include", "drop*,get_orders"],
            &["drop_photos", "get_orders"],
        ),
        (
            &["--include", "GET /*", "--include", "* /pets/{id}/*"],
            &["drop_photos", "get_orders", "list_pets"],
        ),
        (
            &["--include", "/pets*", "--exclude", "listPets"],
            &["drop_photos"],
        ),
    ] {
        assert_eq!(
            Api::with_flags(SHOP, flags).names("tools"),
            tools,
            "{flags:?}"
        );
    }
    assert_eq!(
        Api::with_flags(SHOP, &["--exclude", "/orders"]).names("types"),
        ["Pet"]
    );
}

#[test]
fn a_choice_of_nothing_is_wrong_usage() {
    for (flags, says) in [
        (["--include", "admn"], "did you mean \"admin\"?"),
        (["--exclude", "PUT /*"], "matches no operation"),
        (["--exclude", "*"], "leaves no operation"),
    ] {
        let api = Api::attempt(SHOP, &flags);
        assert_eq!(api.ran.code, Some(2));
        api.assert_warns(&[says]);
        assert!(!api.folder.path().join("specs").exists());
    }
}

#[test]
fn the_summary_suggests_a_choice_when_there_are_too_many_tools() {
    for (count, suggests) in [(128, false), (129, true)] {
        let paths: String = (0..count)
            .map(|at| format!("\n  /a/n{at}: {{ get: {{}} }}"))
            .collect();
        let summary = Api::import(&format!("paths:{paths}")).ran.stdout;
        assert!(
            summary.contains(&format!("Imported {count} tools")) && summary.contains("tokens"),
            "{summary}"
        );
        assert_eq!(summary.contains("--include"), suggests, "{summary}");
    }
}
