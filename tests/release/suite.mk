.PHONY: test-release test-image
SLOW_SUITES += test-release

test-release: ## Build, install and run the release archive; validate the Compose files
	@$(NEED) $(TEST_PACKAGES) git docker-compose
	$(PYTEST) tests/release/test_install.py tests/release/test_compose.py

test-image: ## Build the Dockerfile with buildah and run the image; needs root, and no Docker
	@$(NEED) $(TEST_PACKAGES) buildah debootstrap procps
	$(PYTEST) tests/release/test_image.py
