// Without a validator, which is a service on another site.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, tryItOutEnabled: true, defaultModelsExpandDepth: 0 });
