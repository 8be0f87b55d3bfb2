"""The plugins that come with opinionkit. Reach them by name; these modules are private."""
