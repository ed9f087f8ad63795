"""The tools whose requests openapi-core does not pass, by document and by reason.

Each reason lies with the document or with openapi-core. A tool that comes to pass fails the test.
"""

OVERLAPPING_ONE_OF = "the document's oneOf has open members, so an object of one fits the others"
EXPLODED_OBJECT = "openapi-core looks for an exploded object under its own name"
MULTIPART_STYLE = "openapi-core applies a style to multipart, where OpenAPI 3.0.3 says to ignore it"

KNOWN_MISFITS = {
    "discord": {
        "the document has an empty enum": ["action_guild_join_request", "get_guild_join_requests"],
        "openapi-core cannot read a part that has several types": ["create_guild_sticker"],
    },
    "meilisearch": {
        "the document has a malformed schema or a broken reference": [
            "indexes_documents_create",
            "indexes_documents_get",
            "indexes_documents_remove_one",
            "multi_search",
            "tasks_list",
        ],
        "a default of the document breaks its own schema": [
            "indexes_documents_search",
            "indexes_documents_search_get",
        ],
        "the document requires a path parameter that its path lacks": ["indexes_swap", "keys_get"],
        "the document has 3.0's nullable in 3.1": ["indexes_settings_distinct_attribute_update"],
        "the document requires Content-Type without a body": [
            "indexes_settings_filterable_attributes_update",
        ],
    },
    "example-discriminators": {
        OVERLAPPING_ONE_OF: [
            "patch_embedded_discriminator",
            "patch_nested_one_of_object_with_nested_one_of",
        ],
        "openapi-core cannot follow a mapping to a bare name": ["patch_mapping_of_schema_names"],
    },
    "example-file-uploads": {
        "openapi-core reads no number from a part": ["post_anything_multipart_formdata"],
    },
    "example-parameters-style": {
        EXPLODED_OBJECT: [
            "cookies_form_exploded",
            "cookies_standard",
            "query_form_exploded",
            "query_standard",
        ],
        "openapi-core looks for %20 after decoding": ["query_space_delimited_non_exploded"],
        MULTIPART_STYLE: [
            "form_data_deep_object_exploded",
            "form_data_form_exploded",
            "form_data_form_non_exploded",
            "form_data_pipe_delimited_non_exploded",
            "form_data_space_delimited_non_exploded",
        ],
    },
    "example-polymorphism": {
        OVERLAPPING_ONE_OF: [
            "post_anything_nested_one_of_object_ref",
            "post_anything_nested_one_of_object_with_nested_one_of",
            "post_anything_one_of_object",
            "post_anything_one_of_object_ref",
            "post_one_of_complex",
        ],
    },
    "example-schema-encoding-style": {MULTIPART_STYLE: ["encoding_form"]},
}
