<?xml version="1.0"?>
<biometric-signature-set xmlns:b="set">
<biometric-signature name="nd1S09001"><b:presentation name="nd1R99001" file-name="nd1/Fall2003/09001d1.jpg"/></biometric-signature>
</biometric-signature-set>
