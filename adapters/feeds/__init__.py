"""Road feeds: WZDx, Open511, WSDOT alerts and RSS, read as notices."""
