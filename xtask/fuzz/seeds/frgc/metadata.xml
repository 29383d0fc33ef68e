<Metadata><!-- invented -->
<Recording recording_id="nd1R9900&#49;"><LeftEyeCenter x="161" y="170"/><RightEyeCenter x="99.5" y="171"/></Recording>
</Metadata>
