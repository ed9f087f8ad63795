openapi: 3.0.3
info: { title: Library, version: 1.2.0 }
servers: [{ url: "https://library.example.com/v1" }]
security: [{ token: [] }]
paths:
  /books:
    get:
      operationId: listBooks
      tags: [books]
      summary: List books
      parameters:
        - $ref: "#/components/parameters/limit"
        - { name: shelves, in: query, explode: false, schema: { type: array, items: { $ref: "#/components/schemas/Shelf" } } }
      responses:
        "200":
          description: The books.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Book" } } } }
  /books/{isbn}:
    parameters:
      - { name: isbn, in: path, required: true, description: The book's ISBN., schema: { type: string } }
    put:
      operationId: saveBook
      tags: [books]
      summary: Save a book
      description: |
        Replaces the book, if there is one.
        See [the rules](https://library.example.com/rules).
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
      responses:
        "200":
          description: The book.
          content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
    delete:
      operationId: deleteBook
      tags: [books]
      summary: Delete a book
      deprecated: true
      responses: { "204": { description: It is gone. } }
  /books/{isbn}/cover:
    post:
      operationId: uploadCover
      tags: [books]
      summary: Upload a cover
      parameters:
        - { name: isbn, in: path, required: true, description: The book's ISBN., schema: { type: string } }
      requestBody:
        content:
          multipart/form-data:
            schema: { type: object, required: [image], properties: { image: { type: string, format: binary } } }
      responses: { "204": { description: It is stored. } }
  /loans:
    get:
      summary: List loans
      parameters: [{ $ref: "#/components/parameters/limit" }]
      responses:
        "200":
          description: The loans.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Loan" } } } }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    limit: { name: limit, in: query, description: The most to list., schema: { type: integer, maximum: 100, default: 20 } }
  schemas:
    Shelf: { type: string, enum: [fiction, science] }
    Book:
      type: object
      required: [id, title]
      properties:
        id: { type: integer, format: int64, readOnly: true }
        title: { type: string, minLength: 1, example: Moby-Dick }
        shelf: { $ref: "#/components/schemas/Shelf" }
    Loan:
      type: object
      required: [kind]
      discriminator:
        propertyName: kind
        mapping: { home: "#/components/schemas/HomeLoan", desk: "#/components/schemas/DeskLoan" }
      properties:
        kind: { type: string }
        book: { $ref: "#/components/schemas/Book" }
    HomeLoan:
      allOf: [{ $ref: "#/components/schemas/Loan" }, { properties: { due: { type: string, format: date } } }]
    DeskLoan:
      allOf: [{ $ref: "#/components/schemas/Loan" }, { properties: { desk: { type: integer } } }]
